package dev.larder.engine.hash;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.collection.Members;
import dev.larder.engine.collection.RandomPicks;
import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.resp.RespWriter;
import dev.larder.store.LongList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Commands that find a hash's fields without being given their names.
final class HashWalkCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final Flag NO_VALUES = Arg.flag("NOVALUES");
  private static final Flag WITH_VALUES = Arg.flag("WITHVALUES");

  private final HashView hash;

  HashWalkCommands(HashView hash) {
    this.hash = hash;
  }

  private final Command hgetall =
      lister("HGETALL")
          .summary("Gives all fields of a hash, each with its value.")
          .handler(call -> list(call, true, true));

  private final Command hkeys =
      lister("HKEYS")
          .summary("Gives the names of all fields of a hash.")
          .handler(call -> list(call, true, false));

  private final Command hvals =
      lister("HVALS")
          .summary("Gives the values of all fields of a hash.")
          .handler(call -> list(call, false, true));

  private static CommandBuilder lister(String name) {
    return Command.named(name)
        .brief()
        .args(KEY)
        .acl(HASH)
        .flags(READ_ONLY)
        .since("2.0.0")
        .complexity("O(fields)");
  }

  private void list(Call call, boolean names, boolean values) {
    RespWriter reply = call.reply();
    if (!hash.read(call.values(), call.get(KEY))) {
      start(reply, 0, names && values);
    } else if (hash.mayHaveExpiredFields()) {
      LongList fields = hash.collectAll(call.scratchList());
      hash.dropHidden(fields);
      start(reply, fields.size(), names && values);
      write(reply, fields, names, values);
    } else {
      start(reply, hash.size(), names && values);
      long cursor = Members.START;
      do {
        LongList fields = call.scratchList();
        cursor = hash.scan(cursor, Members.STEP, fields);
        write(reply, fields, names, values);
      } while (cursor != Members.START);
    }
  }

  private static void start(RespWriter reply, long fields, boolean paired) {
    if (paired) {
      reply.map(fields);
    } else {
      reply.array(fields);
    }
  }

  private void write(RespWriter reply, LongList fields, boolean names, boolean values) {
    for (int i = 0; i < fields.size(); i++) {
      if (names) {
        reply.bulk(hash.name(fields.get(i)));
      }
      if (values) {
        reply.bulk(hash.value(fields.get(i)));
      }
    }
    fields.clear();
  }

  private final Command hscan =
      Command.named("HSCAN")
          .args(KEY, Scans.CURSOR, Scans.MATCH, Scans.COUNT, optional(NO_VALUES))
          .acl(HASH)
          .flags(READ_ONLY)
          .since("2.8.0")
          .complexity("O(count)")
          .summary("As SCAN, for the fields of a hash and their values.")
          .handler(this::scan);

  private void scan(Call call) {
    long cursor = Scans.cursor(call);
    if (hash.read(call.values(), call.get(KEY))) {
      Scans.reply(call, cursor, hash, call.has(NO_VALUES) ? null : valueWriter(call));
    } else {
      Scans.replyWithNone(call);
    }
  }

  private final Command hrandfield =
      Command.named("HRANDFIELD")
          .args(KEY, optional(RandomPicks.COUNT), optional(WITH_VALUES))
          .acl(HASH)
          .flags(READ_ONLY)
          .since("6.2.0")
          .complexity("O(count + fields that have expired)")
          .summary(
              "Gives a field of a hash at random, or up to `count` distinct ones. A negative count"
                  + " allows repeats.")
          .handler(this::randomFields);

  private void randomFields(Call call) {
    if (call.wordCount() == 2) {
      Members live = readLive(call);
      call.reply().bulkOrNil(live == null ? null : live.name(live.random(call.random())));
      return;
    }
    long count = RandomPicks.count(call, WITH_VALUES);
    Members live = readLive(call);
    if (live != null) {
      RandomPicks.reply(call, live, count, call.has(WITH_VALUES) ? valueWriter(call) : null);
    } else {
      call.reply().array(0);
    }
  }

  List<Command> all() {
    return List.of(hgetall, hkeys, hvals, hscan, hrandfield);
  }

  private @Nullable Members readLive(Call call) {
    return hash.read(call.values(), call.get(KEY)) ? hash.live() : null;
  }

  private LongConsumer valueWriter(Call call) {
    return field -> call.reply().bulk(hash.value(field));
  }
}
