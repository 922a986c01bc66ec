package dev.larder.engine.key;

import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.RO;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.function.ObjLongConsumer;

/// `OBJECT`, which describes a key without using it.
public final class ObjectCommands {
  private static final KeyArg KEY = Arg.key("key", RO);
  private static final String SWITCHING_POLICIES =
      " Please note that when switching between policies at runtime LRU and LFU data will take some"
          + " time to adjust.";

  private final LongToIntFunction frequency;

  /// @param frequency gives the counter by which the LFU policies rank an entry
  public ObjectCommands(LongToIntFunction frequency) {
    this.frequency = frequency;
  }

  public List<Command> all() {
    return List.of(
        Command.named("OBJECT")
            .acl(KEYSPACE)
            .since("2.2.3")
            .complexity("Depends on the subcommand")
            .summary("Describes a key, without counting as a use of it.")
            .subcommands(
                subcommand(
                    "ENCODING",
                    "2.2.3",
                    "Gives Redis's name for the form in which a value is kept.",
                    (call, entry) ->
                        call.reply().bulk(call.keyspace().typeOf(entry).encoding(entry))),
                subcommand(
                    "FREQ",
                    "4.0.0",
                    "Gives the logarithmic count of a key's uses, under an LFU policy.",
                    this::frequency),
                subcommand(
                    "IDLETIME",
                    "2.2.3",
                    "Gives the seconds since a key was last used, to within about 2%.",
                    ObjectCommands::idleTime),
                subcommand(
                    "REFCOUNT",
                    "2.2.3",
                    "Gives 1 for a key that exists, since no value is shared.",
                    (call, _) -> call.reply().integer(1)))
            .container());
  }

  private static Command subcommand(
      String word, String since, String summary, ObjLongConsumer<Call> describe) {
    return Command.named("OBJECT " + word)
        .args(KEY)
        .acl(KEYSPACE)
        .flags(READ_ONLY)
        .since(since)
        .complexity("O(1)")
        .summary(summary)
        .handler(
            call -> {
              long entry = call.database().inspect(call.get(KEY));
              if (entry == Entry.ABSENT) {
                call.reply().nil();
              } else {
                describe.accept(call, entry);
              }
            });
  }

  private void frequency(Call call, long entry) {
    if (!ranksByFrequency(call)) {
      throw new CommandException(
          "An LFU maxmemory policy is not selected, access frequency not tracked."
              + SWITCHING_POLICIES);
    }
    call.reply().integer(frequency.applyAsInt(entry));
  }

  private static void idleTime(Call call, long entry) {
    if (ranksByFrequency(call)) {
      throw new CommandException(
          "An LFU maxmemory policy is selected, idle time not tracked." + SWITCHING_POLICIES);
    }
    call.reply().integer(call.keyspace().recency().idleSeconds(entry));
  }

  private static boolean ranksByFrequency(Call call) {
    return call.settings().evictionPolicy.order() == EvictionPolicy.Order.FREQUENCY;
  }
}
