package dev.larder.engine.client;

import dev.larder.resp.RespWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// The [holds][Hold] in force, and the sessions that wait for the effect stream to get somewhere.
/// Guarded by the engine lock, except where a method says otherwise.
public final class Holds {
  /// An offset before all others.
  public static final long NOTHING = -1;

  /// What a connection's unsent replies depend on.
  ///
  /// @param written the offset after the last write that they answer, or [#NOTHING]
  /// @param seen the offset when the last of them was made
  public record Debt(long written, long seen, long sinceMillis) {
    public boolean isOwedTo(Hold hold) {
      return isOwed(hold, written, seen);
    }
  }

  private static final Replicas NO_REPLICAS =
      new Replicas() {
        @Override
        public int withOnDisk(long offset) {
          return 0;
        }

        @Override
        public void askForProgress() {}

        @Override
        public boolean hasPrimary() {
          return false;
        }
      };

  private final Suspensions suspensions;
  private final Map<Session, Debt> debtors = new LinkedHashMap<>();
  private final Map<Session, Awaited> awaiting = new LinkedHashMap<>();
  private volatile List<Hold> inForce = List.of();
  private boolean any;
  private long nowMillis;
  private long onDisk = NOTHING;
  private Replicas replicas = NO_REPLICAS;

  public Holds(Suspensions suspensions) {
    this.suspensions = suspensions;
  }

  /// A feature sets its hold only while it needs it, so that it costs nothing otherwise. Lifting
  /// one lets its replies go as they are.
  public void set(Hold hold, boolean isInForce) {
    inForce =
        Stream.concat(
                inForce.stream().filter(other -> !other.equals(hold)),
                isInForce ? Stream.of(hold) : Stream.empty())
            .toList();
    any = !inForce.isEmpty();
    review();
  }

  public boolean any() {
    return any;
  }

  /// Needs no lock.
  public List<Hold> inForce() {
    return inForce;
  }

  /// For a thread that runs commands and is no event loop. Returns what [delivers][Hold#deliver]
  /// the changes up to `offset`, to be run once it has let go of the lock.
  public Runnable prepare(long offset) {
    List<Hold> holds = inForce;
    holds.forEach(Hold::prepare);
    return () -> holds.forEach(hold -> hold.deliver(offset, false));
  }

  /// Whether replies with the offsets of a [Debt] may leave. Needs no lock.
  public boolean allow(long written, long seen) {
    List<Hold> holds = inForce;
    for (int i = 0; i < holds.size(); i++) {
      if (isOwed(holds.get(i), written, seen)) {
        return false;
      }
    }
    return true;
  }

  /// Wakes a session's link once its replies may leave, or are refused.
  public void watch(Session session, Debt debt) {
    if (!wakeIfDue(session, debt)) {
      debtors.put(session, debt);
    }
  }

  public void forget(Session session) {
    debtors.remove(session);
  }

  /// For a handler such as that of `WAIT` to call in place of replying: `reply` is written at the
  /// first review that finds `isMet`, or at the deadline.
  public void await(
      Session session, long deadline, BooleanSupplier isMet, Consumer<RespWriter> reply) {
    var awaited = new Awaited(session, isMet, reply);
    awaiting.put(session, awaited);
    suspensions.suspend(session, deadline, awaited);
  }

  /// Lets go on all that can, now that the effect stream has got further somewhere.
  public void review() {
    debtors.entrySet().removeIf(debtor -> wakeIfDue(debtor.getKey(), debtor.getValue()));
    if (!awaiting.isEmpty()) {
      for (Awaited awaited : new ArrayList<>(awaiting.values())) {
        if (awaited.isMet.getAsBoolean()) {
          suspensions.answer(awaited.session, awaited.reply);
        }
      }
    }
  }

  /// Reviews at most once a millisecond, so that waits can run out.
  public void reviewAt(long newNowMillis) {
    if (newNowMillis != nowMillis) {
      nowMillis = newNowMillis;
      review();
    }
  }

  /// The offset up to which the log is on the disk, or [#NOTHING] while there is no whole log.
  public long onDisk() {
    return onDisk;
  }

  public void setOnDisk(long offset) {
    onDisk = offset;
    review();
  }

  public Replicas replicas() {
    return replicas;
  }

  public void setReplicas(Replicas newReplicas) {
    replicas = newReplicas;
  }

  private static boolean isOwed(Hold hold, long written, long seen) {
    return hold.safeOffset() < (hold.holdsReaders() ? seen : written);
  }

  private boolean wakeIfDue(Session session, Debt debt) {
    boolean due = true;
    for (Hold hold : inForce) {
      if (debt.isOwedTo(hold)) {
        due =
            hold.safeOffset() < debt.written && hold.refusal(nowMillis - debt.sinceMillis) != null;
        if (due) {
          break;
        }
      }
    }
    if (due) {
      session.link.wake();
    }
    return due;
  }

  private final class Awaited implements Suspensions.Cause {
    private final Session session;
    private final BooleanSupplier isMet;
    private final Consumer<RespWriter> reply;

    Awaited(Session session, BooleanSupplier isMet, Consumer<RespWriter> reply) {
      this.session = session;
      this.isMet = isMet;
      this.reply = reply;
    }

    @Override
    public void timeOut(RespWriter writer) {
      reply.accept(writer);
    }

    @Override
    public void end() {
      awaiting.remove(session);
    }
  }
}
