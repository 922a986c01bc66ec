package dev.larder.server.supervision;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_MULTI;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.command.Syntax.sequence;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.info.Versions;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/// `SUPERVISE`, which carries each [Order].
final class SuperviseCommands {
  private static final int SEAL_WORD = 2;
  private static final BytesArg SUPERVISOR = Arg.string("supervisor");
  private static final LongArg VERSION = Arg.integer("version");
  private static final BytesArg RUN_ID = Arg.string("run-id");
  private static final LongArg GRANTED_AT = Arg.integer("granted-at");
  private static final LongArg REVISION = Arg.integer("revision").between(1, Long.MAX_VALUE);
  private static final LongArg LEASE = Arg.integer("milliseconds").between(0, Integer.MAX_VALUE);
  private static final BytesArg REPLICA = Arg.string("replica");
  private static final BytesArg HOST = Arg.string("host");
  private static final LongArg PORT = Arg.integer("port").between(1, 0xFFFF);
  private static final BytesArg HISTORY = Arg.string("replication-id");

  private final Consumer<Consumer<Supervision>> supervision;

  /// @param supervision carries out a change of it
  SuperviseCommands(Consumer<Consumer<Supervision>> supervision) {
    this.supervision = supervision;
  }

  List<Command> all() {
    return List.of(
        Command.named("SUPERVISE")
            .since(Versions.REDIS)
            .complexity("O(replicas)")
            .summary("Carries the orders of Larder's sentinels.")
            .subcommands(
                subcommand("LEAD")
                    .args(
                        SUPERVISOR,
                        VERSION,
                        RUN_ID,
                        GRANTED_AT,
                        REVISION,
                        LEASE,
                        optional(repeated(REPLICA)))
                    .summary("For sentinels: makes the server a primary, and renews its lease.")
                    .handler(call -> obey(call, lead(call))),
                subcommand("FOLLOW")
                    .args(SUPERVISOR, VERSION, RUN_ID, HOST, PORT, HISTORY)
                    .summary("For sentinels: makes the server a replica.")
                    .handler(call -> obey(call, follow(call))),
                subcommand("FENCE")
                    .args(SUPERVISOR, VERSION, RUN_ID)
                    .summary("For sentinels: stops writes and replication for an election.")
                    .handler(call -> obey(call, new Order.Fence())),
                subcommand("RELEASE")
                    .args(optional(sequence("seal", SUPERVISOR, VERSION, RUN_ID)))
                    .summary("Lets the server go on without its sentinels.")
                    .handler(this::release))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("SUPERVISE " + word)
        .flags(ADMIN, NO_SCRIPT, NO_MULTI, LOADING, STALE)
        .since(Versions.REDIS)
        .complexity("O(replicas)");
  }

  private static Order lead(Call call) {
    List<String> replicas =
        IntStream.range(0, call.count(REPLICA)).mapToObj(n -> call.get(REPLICA, n).text()).toList();
    return new Order.Lead(
        call.get(GRANTED_AT), new Terms(call.get(REVISION), call.get(LEASE), replicas));
  }

  private static Order follow(Call call) {
    return new Order.Follow(call.get(HOST).text(), (int) call.get(PORT), call.get(HISTORY).text());
  }

  private void release(Call call) {
    if (call.wordCount() == SEAL_WORD) {
      supervision.accept(Supervision::release);
      call.reply().ok();
    } else if (call.wordCount() == SEAL_WORD + 3) {
      obey(call, new Order.Release());
    } else {
      throw CommandException.syntax();
    }
  }

  /// The seal is read by its place, since an optional sequence binds no arguments.
  private void obey(Call call, Order order) {
    var seal =
        new Order.Seal(
            call.word(SEAL_WORD).text(),
            VERSION.parse(call.word(SEAL_WORD + 1)),
            call.word(SEAL_WORD + 2).text());
    supervision.accept(server -> server.obey(seal, order));
    call.reply().ok();
  }
}
