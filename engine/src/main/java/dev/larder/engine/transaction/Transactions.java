package dev.larder.engine.transaction;

import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.RequestParser;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// Every session's transaction.
public final class Transactions {
  private final PerSession<Transaction> transactions;
  private final Watches watches;
  private final Function<Session, Transaction> newTransaction;

  public Transactions(Keyspace keyspace, Sessions sessions) {
    transactions = sessions.perSession(Transaction::close);
    watches = new Watches(keyspace, sessions);
    var parser = new RequestParser();
    parser.limit(Long.MAX_VALUE, true);
    newTransaction = session -> new Transaction(session, parser);
  }

  public Watches watches() {
    return watches;
  }

  /// The number of commands that a session has queued, or -1 outside a transaction.
  public int queued(Session session) {
    return session.queueing ? of(session).size() : -1;
  }

  /// The traits of what a request will run, which for `EXEC` is the queue.
  public Traits traitsOf(Call call) {
    Session session = call.session();
    return session.queueing && isExec(call.command()) ? of(session) : call.command().traitsIn(call);
  }

  /// Whether a request is an `EXEC` with a queued command that passes `test`, which is given each
  /// one's number in `batch`.
  public boolean willRun(Call call, Batch batch, IntPredicate test) {
    Session session = call.session();
    return session.queueing
        && isExec(call.command())
        && !of(session).isSpoiled()
        && of(session).anyMatch(batch, test);
  }

  public void queue(Call call) {
    of(call.session()).add(call);
    call.reply().queued();
  }

  /// Notes that a request was refused before it could run or be queued, and gives the error to
  /// answer with.
  public CommandException refuse(
      Session session, @Nullable Command command, CommandException reason) {
    if (command != null && isExec(command)) {
      end(session);
      return reason.isAboutSlots()
          ? reason
          : new CommandException(
              "EXECABORT",
              "Transaction discarded because of: " + reason.reply().replaceFirst("^ERR ", ""));
    }
    if (session.queueing) {
      of(session).spoil();
    }
    return reason;
  }

  Transaction of(Session session) {
    return transactions.getOrCreate(session, newTransaction);
  }

  void end(Session session) {
    of(session).end();
    watches.clear(session);
  }

  public static boolean isExec(Command command) {
    return command.isUnqueued() && command.name().equals("exec");
  }
}
