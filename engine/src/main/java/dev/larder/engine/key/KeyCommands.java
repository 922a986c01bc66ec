package dev.larder.engine.key;

import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RM;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import java.util.List;
import java.util.function.BiPredicate;

/// Commands that test, remove, rename and copy keys.
public final class KeyCommands {
  private static final KeyArg KEY = Arg.key("key", RO);

  private static final Command EXISTS =
      Command.named("EXISTS")
          .brief()
          .args(repeated(KEY))
          .acl(KEYSPACE)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(keys)")
          .summary("Counts how many of the keys exist. One named twice counts twice.")
          .handler(
              call -> count(call, KEY, (database, key) -> database.inspect(key) != Entry.ABSENT));

  private static final Command TOUCH =
      Command.named("TOUCH")
          .brief()
          .args(repeated(KEY))
          .acl(KEYSPACE)
          .flags(READ_ONLY, FAST)
          .since("3.2.1")
          .complexity("O(keys)")
          .summary("Marks keys as just used, and counts those that exist.")
          .handler(call -> count(call, KEY, Database::touch));

  private static final KeyArg REMOVED = Arg.key("key", RM, DELETE);
  private static final Command DEL =
      Command.named("DEL")
          .brief()
          .args(repeated(REMOVED))
          .acl(KEYSPACE)
          .flags(WRITE)
          .since("1.0.0")
          .complexity("O(keys)")
          .summary("Removes keys, and counts those that existed.")
          .handler(call -> count(call, REMOVED, Database::remove));

  private static final Command UNLINK =
      Command.named("UNLINK")
          .brief()
          .args(repeated(REMOVED))
          .acl(KEYSPACE)
          .flags(WRITE, FAST)
          .since("4.0.0")
          .complexity("O(keys)")
          .summary("The same as DEL.")
          .handler(call -> count(call, REMOVED, Database::remove));

  private static void count(Call call, KeyArg keys, BiPredicate<Database, Key> action) {
    int count = 0;
    for (int i = 0; i < call.count(keys); i++) {
      count += action.test(call.database(), call.get(keys, i)) ? 1 : 0;
    }
    call.reply().integer(count);
  }

  private static final Command TYPE =
      Command.named("TYPE")
          .args(KEY)
          .acl(KEYSPACE)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Names the type of the value held at a key.")
          .handler(KeyCommands::type);

  private static void type(Call call) {
    long entry = call.database().inspect(call.get(KEY));
    call.reply().simple(entry == Entry.ABSENT ? "none" : Entry.type(entry).label());
  }

  private static final KeyArg RENAMED = Arg.key("key", RW, ACCESS, DELETE);
  private static final KeyArg NEW_NAME = Arg.key("newkey", OW, UPDATE);
  private static final Command RENAME =
      Command.named("RENAME")
          .args(RENAMED, NEW_NAME)
          .acl(KEYSPACE)
          .flags(WRITE)
          .since("1.0.0")
          .complexity("O(bytes of a string)")
          .summary(
              "Gives a key another name, in place of any key that has it. The deadline moves too.")
          .handler(KeyCommands::rename);

  private static void rename(Call call) {
    Key key = existing(call, RENAMED);
    if (!key.contentEquals(call.get(NEW_NAME))) {
      call.database().move(key, call.database(), call.get(NEW_NAME));
    }
    call.reply().ok();
  }

  private static final KeyArg FREE_NAME = Arg.key("newkey", OW, INSERT);
  private static final Command RENAMENX =
      Command.named("RENAMENX")
          .args(RENAMED, FREE_NAME)
          .acl(KEYSPACE)
          .flags(WRITE, FAST)
          .since("1.0.0")
          .complexity("O(bytes of a string)")
          .summary("Gives a key another name, unless that is taken.")
          .handler(
              call ->
                  moveUnlessTaken(
                      call, existing(call, RENAMED), call.database(), call.get(FREE_NAME)));

  private static final KeyArg MOVED = Arg.key("key", RW, ACCESS, UPDATE);
  private static final LongArg TARGET = DatabaseCommands.number("db");
  private static final Command MOVE =
      Command.named("MOVE")
          .args(MOVED, TARGET)
          .acl(KEYSPACE)
          .flags(WRITE, FAST)
          .since("1.0.0")
          .complexity("O(bytes of a string)")
          .summary("Takes a key to another database, unless its name is taken there.")
          .handler(KeyCommands::move);

  private static void move(Call call) {
    DatabaseCommands.refuseInCluster(call);
    Database target = DatabaseCommands.database(call, call.get(TARGET));
    if (target.number() == call.database().number()) {
      throw sameObject();
    }
    Key key = call.get(MOVED);
    if (call.database().find(key) == Entry.ABSENT) {
      call.reply().integer(0);
    } else {
      moveUnlessTaken(call, key, target, key);
    }
  }

  private static final KeyArg SOURCE = Arg.key("source", RO, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("destination", OW, UPDATE);
  private static final LongArg DESTINATION_DB = DatabaseCommands.number("destination-db");
  private static final Flag REPLACE = Arg.flag("REPLACE");
  private static final Command COPY =
      Command.named("COPY")
          .args(SOURCE, DESTINATION, optional(after("DB", DESTINATION_DB)), optional(REPLACE))
          .acl(KEYSPACE)
          .flags(WRITE, DENY_OOM)
          .since("6.2.0")
          .complexity("O(size of the value)")
          .summary(
              "Stores a copy of a key's value, with its deadline, under another name or in another"
                  + " database.")
          .handler(KeyCommands::copy);

  private static void copy(Call call) {
    // Each DB is checked as it comes, so a bad one outranks whatever follows it.
    for (int word = 3; word + 1 < call.wordCount(); word++) {
      if (call.word(word).is("DB")) {
        DatabaseCommands.database(call, DESTINATION_DB.parse(call.word(++word)));
      } else if (!call.word(word).is(REPLACE.word())) {
        break;
      }
    }
    Database target =
        DatabaseCommands.database(call, call.getOr(DESTINATION_DB, call.database().number()));
    Key destination = call.get(DESTINATION);
    if (target.number() == call.database().number()
        && destination.contentEquals(call.get(SOURCE))) {
      throw sameObject();
    }
    long source = call.database().read(call.get(SOURCE));
    boolean copies = source != Entry.ABSENT && (call.has(REPLACE) || !target.contains(destination));
    if (copies) {
      target.putCopy(destination, source);
    }
    call.reply().integer(copies);
  }

  public static final List<Command> ALL =
      List.of(EXISTS, TOUCH, DEL, UNLINK, TYPE, RENAME, RENAMENX, MOVE, COPY);

  private KeyCommands() {}

  private static Key existing(Call call, KeyArg arg) {
    if (call.database().find(call.get(arg)) == Entry.ABSENT) {
      throw new CommandException("no such key");
    }
    return call.get(arg);
  }

  private static void moveUnlessTaken(Call call, Key key, Database target, Key newKey) {
    boolean free = !target.contains(newKey);
    if (free) {
      call.database().move(key, target, newKey);
    }
    call.reply().integer(free);
  }

  private static CommandException sameObject() {
    return new CommandException("source and destination objects are the same");
  }
}
