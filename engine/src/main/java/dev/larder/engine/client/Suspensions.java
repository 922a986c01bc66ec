package dev.larder.engine.client;

import dev.larder.resp.RespWriter;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;

/// The sessions whose last command has yet to be answered, and which run no other meanwhile.
public final class Suspensions {
  public static final long NEVER = Long.MAX_VALUE;

  /// Why a session is suspended.
  public interface Cause {
    /// Writes the reply for a wait that ran out.
    void timeOut(RespWriter reply);

    /// The wait is over, however it ended.
    void end();
  }

  private record Suspension(Session session, long deadline, Cause cause) {}

  private final TreeSet<Suspension> byDeadline =
      new TreeSet<>(
          Comparator.comparingLong(Suspension::deadline)
              .thenComparingLong(suspension -> suspension.session.id));
  private final PerSession<Suspension> suspensions;

  Suspensions(Sessions sessions) {
    suspensions =
        sessions.perSession(
            suspension -> {
              byDeadline.remove(suspension);
              suspension.session.suspended = false;
              suspension.cause.end();
            });
  }

  public int size() {
    return byDeadline.size();
  }

  /// The number of sessions that will not wait for ever.
  public long timed() {
    return byDeadline.stream().takeWhile(suspension -> suspension.deadline != NEVER).count();
  }

  /// For a handler to call in place of replying.
  public void suspend(Session session, long deadline, Cause cause) {
    byDeadline.add(suspensions.getOrCreate(session, _ -> new Suspension(session, deadline, cause)));
    session.suspended = true;
  }

  /// Ends a session's wait with the reply that `answer` writes, and tells whether it was waiting.
  public boolean answer(Session session, Consumer<RespWriter> answer) {
    if (!session.suspended) {
      return false;
    }
    long mark = session.replies.written();
    answer.accept(session.replies);
    session.endReply(mark);
    resume(session);
    return true;
  }

  /// Ends a session's wait as if its time had run out, and tells whether it was waiting.
  public boolean timeOut(Session session) {
    Suspension suspension = suspensions.get(session);
    return suspension != null && answer(session, suspension.cause::timeOut);
  }

  /// Answers every waiting session with an error, and then closes it.
  public void dismissAll(String error) {
    for (Suspension suspension : List.copyOf(byDeadline)) {
      suspension.session.closeAfterReply();
      answer(suspension.session, reply -> reply.error(error));
    }
  }

  /// Lets a session go on, now that its reply is written.
  public void resume(Session session) {
    suspensions.release(session);
    session.link.wake();
  }

  /// Ends the waits that have run out, and returns when the next one will.
  public long timeOutDue(long nowMillis) {
    while (!byDeadline.isEmpty()) {
      Suspension first = byDeadline.first();
      // The clock was cut to a whole millisecond when the wait began, so it lasts through its
      // deadline.
      if (first.deadline >= nowMillis) {
        return first.deadline == NEVER ? NEVER : first.deadline + 1;
      }
      first.session.lastCommandAtMillis = nowMillis;
      timeOut(first.session);
    }
    return NEVER;
  }
}
