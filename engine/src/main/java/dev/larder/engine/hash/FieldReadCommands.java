package dev.larder.engine.hash;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.KeyArg;
import dev.larder.store.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that read the fields that they name, or count all.
final class FieldReadCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg INSPECTED = Arg.key("key", RO);
  private static final BytesArg FIELD = Arg.string("field");
  private static final int FIRST_FIELD_WORD = 2;

  private final HashView hash;

  FieldReadCommands(HashView hash) {
    this.hash = hash;
  }

  private final Command hget =
      Command.named("HGET")
          .args(KEY, FIELD)
          .looksUp(FIELD)
          .acl(HASH)
          .flags(READ_ONLY, FAST)
          .since("2.0.0")
          .complexity("O(1)")
          .summary("Gives the value of a hash's field, or nil.")
          .handler(call -> call.reply().bulkOrNil(value(call, KEY)));

  private final Command hexists =
      Command.named("HEXISTS")
          .args(INSPECTED, FIELD)
          .looksUp(FIELD)
          .acl(HASH)
          .flags(READ_ONLY, FAST)
          .since("2.0.0")
          .complexity("O(1)")
          .summary("Tells whether a hash has a field.")
          .handler(call -> call.reply().integer(value(call, INSPECTED) != null));

  private final Command hstrlen =
      Command.named("HSTRLEN")
          .args(INSPECTED, FIELD)
          .looksUp(FIELD)
          .acl(HASH)
          .flags(READ_ONLY, FAST)
          .since("3.2.0")
          .complexity("O(1)")
          .summary("Gives the length of a field's value, or 0 if it is missing.")
          .handler(this::length);

  private void length(Call call) {
    Bytes value = value(call, INSPECTED);
    call.reply().integer(value == null ? 0 : value.length());
  }

  private final Command hmget =
      Command.named("HMGET")
          .args(KEY, repeated(FIELD))
          .looksUp(FIELD)
          .acl(HASH)
          .flags(READ_ONLY, FAST)
          .since("2.0.0")
          .complexity("O(1) for each field")
          .summary("Gives the values of some fields, with nil for each that is missing.")
          .handler(this::values);

  private void values(Call call) {
    boolean exists = read(call, KEY);
    int count = call.count(FIELD);
    call.reply().array(count);
    for (int i = 0; i < count; i++) {
      call.reply().bulkOrNil(exists ? hash.get(call.get(FIELD, i)) : null);
    }
  }

  private final Command hlen =
      Command.named("HLEN")
          .args(INSPECTED)
          .acl(HASH)
          .flags(READ_ONLY, FAST)
          .since("2.0.0")
          .complexity("O(1)")
          .summary(
              "Gives the number of fields in a hash, with any that have expired and are yet to be"
                  + " reclaimed.")
          .handler(this::count);

  private void count(Call call) {
    call.reply().integer(hash.read(call.values(), call.get(INSPECTED)) ? hash.size() : 0);
  }

  List<Command> all() {
    return List.of(hget, hexists, hstrlen, hmget, hlen);
  }

  private @Nullable Bytes value(Call call, KeyArg key) {
    return read(call, key) ? hash.get(call.get(FIELD)) : null;
  }

  private boolean read(Call call, KeyArg key) {
    return hash.read(call.values(), call.get(key)) && hash.reclaim(call, FIRST_FIELD_WORD, 1);
  }
}
