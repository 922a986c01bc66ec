package dev.larder.server.replication;

import static dev.larder.engine.command.AclCategory.CONNECTION;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.LongArg;
import java.util.function.IntSupplier;

/// `WAIT`.
record WaitCommand(Context context, Acknowledgements acknowledgements) {
  private static final LongArg REPLICAS = Arg.integer("numreplicas");
  private static final LongArg TIMEOUT =
      Arg.integer("timeout").failingWith("timeout is not an integer or out of range");

  Command declare() {
    return Command.named("WAIT")
        .args(REPLICAS, TIMEOUT)
        .acl(CONNECTION)
        .flags(CommandFlag.BLOCKING)
        .since("3.0.0")
        .complexity("O(replicas)")
        .summary(
            "Waits until so many replicas have this connection's writes, or for `timeout`"
                + " milliseconds if that is not 0, and gives the number that have.")
        .handler(this::await);
  }

  private void await(Call call) {
    if (acknowledgements.hasPrimary()) {
      throw new CommandException(
          "WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a"
              + " replica is configured to be writable (which is not the default) writes to"
              + " replicas are just local and are not propagated.");
    }
    long wanted = call.get(REPLICAS);
    long deadline = Timeouts.deadline(call, call.get(TIMEOUT));
    long offset = call.session().client().writeOffset;
    IntSupplier count = () -> acknowledgements.withInMemory(offset);
    if (count.getAsInt() >= wanted || !call.mayBlock()) {
      call.reply().integer(count.getAsInt());
      return;
    }
    acknowledgements.askForProgress();
    context
        .holds()
        .await(
            call.session(),
            deadline,
            () -> count.getAsInt() >= wanted,
            reply -> reply.integer(count.getAsInt()));
  }
}
