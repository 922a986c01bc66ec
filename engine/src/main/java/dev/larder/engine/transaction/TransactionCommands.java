package dev.larder.engine.transaction;

import static dev.larder.engine.command.AclCategory.TRANSACTION;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.SKIP_SLOWLOG;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Runner;
import java.util.List;

/// Commands that run others as one.
public final class TransactionCommands implements AutoCloseable {
  private static final KeyArg KEY = Arg.key("key", RO);

  private final Transactions transactions;
  private final Runner runner;
  private final Batch batch;

  public TransactionCommands(Transactions transactions, Runner runner) {
    this.transactions = transactions;
    this.runner = runner;
    batch = runner.newNestedBatch();
  }

  public List<Command> all() {
    return List.of(
        quick("MULTI", "1.2.0")
            .unqueued()
            .complexity("O(1)")
            .summary("Starts to queue this connection's commands, for EXEC to run as one.")
            .handler(this::multi),
        Command.named("EXEC")
            .acl(TRANSACTION)
            .flags(NO_SCRIPT, LOADING, STALE, SKIP_SLOWLOG)
            .unqueued()
            .replayedAsChanges()
            .brief()
            .since("1.2.0")
            .complexity("That of the queued commands")
            .summary(
                "Runs the queued commands with no other between them, unless a watched key has"
                    + " changed.")
            .handler(this::exec),
        quick("DISCARD", "2.0.0")
            .unqueued()
            .complexity("O(N) for N watched keys")
            .summary("Drops the queued commands, and stops watching keys.")
            .handler(this::discard),
        quick("WATCH", "2.2.0")
            .args(repeated(KEY))
            .unqueued()
            .complexity("O(N) for N keys")
            .summary(
                "Makes the next EXEC run nothing if one of the keys changes, expires or is evicted"
                    + " first.")
            .handler(this::watch),
        quick("UNWATCH", "2.2.0")
            .complexity("O(N) for N watched keys")
            .summary("Stops watching keys.")
            .handler(this::unwatch));
  }

  @Override
  public void close() {
    batch.close();
  }

  private static CommandBuilder quick(String name, String since) {
    return Command.named(name)
        .acl(TRANSACTION)
        .flags(NO_SCRIPT, LOADING, STALE, FAST, ALLOW_BUSY)
        .since(since);
  }

  private void multi(Call call) {
    if (call.session().queueing) {
      throw new CommandException("MULTI calls can not be nested");
    }
    transactions.of(call.session()).begin();
    call.reply().ok();
  }

  private void exec(Call call) {
    Session session = call.session();
    if (!session.queueing) {
      throw new CommandException("EXEC without MULTI");
    }
    Transaction transaction = transactions.of(session);
    try {
      if (transaction.isSpoiled()) {
        throw new CommandException(
            "EXECABORT", "Transaction discarded because of previous errors.");
      }
      if (transactions.watches().isTouched(session)) {
        call.reply().nilArray();
        return;
      }
      transactions.watches().clear(session);
      call.addOtherBytes(session.queuedBytes);
      call.reply().array(transaction.size());
      transaction.run(batch, runner);
    } finally {
      transactions.end(session);
    }
  }

  private void discard(Call call) {
    if (!call.session().queueing) {
      throw new CommandException("DISCARD without MULTI");
    }
    transactions.end(call.session());
    call.reply().ok();
  }

  private void watch(Call call) {
    if (call.session().queueing) {
      throw new CommandException("WATCH inside MULTI is not allowed");
    }
    for (int i = 0; i < call.count(KEY); i++) {
      transactions.watches().add(call.session(), call.get(KEY, i));
    }
    call.reply().ok();
  }

  private void unwatch(Call call) {
    transactions.watches().clear(call.session());
    call.reply().ok();
  }
}
