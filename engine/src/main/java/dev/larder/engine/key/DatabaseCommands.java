package dev.larder.engine.key;

import static dev.larder.engine.command.AclCategory.CONNECTION;
import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.keyspace.Database;
import java.util.List;
import java.util.Locale;

/// Commands on a whole database.
public final class DatabaseCommands {
  private static final LongArg INDEX = number("index");
  private static final Command SELECT =
      Command.named("SELECT")
          .args(INDEX)
          .acl(CONNECTION)
          .flags(LOADING, STALE, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Switches this connection to another database.")
          .handler(DatabaseCommands::select);

  private static void select(Call call) {
    if (call.get(INDEX) != 0) {
      refuseInCluster(call);
    }
    call.session().database = database(call, call.get(INDEX)).number();
    call.reply().ok();
  }

  private static final Command DBSIZE =
      Command.named("DBSIZE")
          .acl(KEYSPACE)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Counts the keys in the database, with expired ones that still hold memory.")
          .handler(call -> call.reply().integer(call.database().size()));

  private static final Flag ASYNC = Arg.flag("ASYNC");
  private static final Flag SYNC = Arg.flag("SYNC");
  private static final Syntax FLUSH_MODE = optional(oneOf("flush-type", ASYNC, SYNC));

  private static final Command FLUSHDB =
      Command.named("FLUSHDB")
          .args(FLUSH_MODE)
          .acl(KEYSPACE, DANGEROUS)
          .flags(WRITE)
          .since("1.0.0")
          .complexity("O(keys in the database), or O(1) with ASYNC")
          .summary("Removes every key of the database.")
          .handler(call -> flush(call, List.of(call.database())));

  private static final Command FLUSHALL =
      Command.named("FLUSHALL")
          .args(FLUSH_MODE)
          .acl(KEYSPACE, DANGEROUS)
          .flags(WRITE)
          .since("1.0.0")
          .complexity("O(keys in all databases), or O(1) with ASYNC")
          .summary("Removes every key of every database.")
          .handler(call -> flush(call, call.keyspace().databases()));

  private static void flush(Call call, List<Database> databases) {
    if (call.wordCount() > 2) {
      throw CommandException.syntax();
    }
    call.keyspace()
        .flush(databases, call.has(ASYNC) || (call.settings().lazyFlush && !call.has(SYNC)));
    call.reply().ok();
  }

  private static final LongArg FIRST = number("index1").failingWith("invalid first DB index");
  private static final LongArg SECOND = number("index2").failingWith("invalid second DB index");
  private static final Command SWAPDB =
      Command.named("SWAPDB")
          .args(FIRST, SECOND)
          .acl(KEYSPACE, DANGEROUS)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("4.0.0")
          .complexity("O(1)")
          .summary("Exchanges the keys of two databases.")
          .handler(DatabaseCommands::swap);

  private static void swap(Call call) {
    refuseInCluster(call);
    long first = call.get(FIRST);
    long second = call.get(SECOND);
    call.keyspace().swap(database(call, first), database(call, second));
    call.reply().ok();
  }

  public static final List<Command> ALL = List.of(SELECT, DBSIZE, FLUSHDB, FLUSHALL, SWAPDB);

  private DatabaseCommands() {}

  /// A cluster has one database.
  static void refuseInCluster(Call call) {
    if (call.settings().clustered) {
      throw new CommandException(
          call.command().name().toUpperCase(Locale.ROOT) + " is not allowed in cluster mode");
    }
  }

  static LongArg number(String name) {
    return Arg.integer(name).between(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  static Database database(Call call, long number) {
    if (number < 0 || number >= call.keyspace().databaseCount()) {
      throw new CommandException("DB index is out of range");
    }
    return call.keyspace().database((int) number);
  }
}
