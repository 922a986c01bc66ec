package dev.larder.engine.blocking;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Wait;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.KeyObservers;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.RespWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/// The sessions that are blocked on keys.
public final class Waiters {
  /// Runs a blocked request again. If it blocks again, that comes back through [Waiters#add].
  public interface Retry {
    void run(Session session, List<String> request);
  }

  private final class Waiter implements Suspensions.Cause {
    final Session session;
    final Wait wait;
    final long keptBytes;

    Waiter(Session session, Wait wait) {
      this.session = session;
      this.wait = wait;
      keptBytes =
          Session.bytesToKeep(
              wait.request().size(), wait.request().stream().mapToLong(String::length).sum());
    }

    @Override
    public void timeOut(RespWriter reply) {
      reply.nilArray();
    }

    @Override
    public void end() {
      wait.keys().forEach(key -> waiters.remove(key, this));
      countEndingKeys(wait, -1);
      session.keep(-keptBytes);
    }
  }

  private final Keyspace keyspace;
  private final Suspensions suspensions;
  private final KeyObservers<Waiter> waiters;
  private final SequencedSet<KeyName> ready = new LinkedHashSet<>();

  /// For each key, the number of waits that end with it.
  private final Map<KeyName, Integer> endingKeys = new HashMap<>();

  private boolean blockedAgain;

  public Waiters(Keyspace keyspace, Suspensions suspensions) {
    this.keyspace = keyspace;
    this.suspensions = suspensions;
    waiters =
        new KeyObservers<>(
            keyspace,
            new KeyObservers.Listener<>() {
              @Override
              public void changed(KeyName key, Set<Waiter> observers) {
                ready.add(key);
              }

              @Override
              public void replaced(KeyName key, Set<Waiter> observers) {
                ready.add(key);
              }
            });
  }

  public int keyCount() {
    return waiters.keyCount();
  }

  /// The number of keys whose removal would wake a session.
  public int keyCountEndingWaits() {
    return endingKeys.size();
  }

  /// Suspends a session. One that is being retried keeps its place and its deadline.
  public void add(Session session, Wait wait) {
    if (session.isSuspended()) {
      blockedAgain = true;
      return;
    }
    var waiter = new Waiter(session, wait);
    session.keep(waiter.keptBytes);
    wait.keys().forEach(key -> waiters.add(key, waiter));
    countEndingKeys(wait, 1);
    suspensions.suspend(session, wait.deadline(), waiter);
  }

  /// Ends the waits on some keys, each with an error.
  public void refuse(Predicate<KeyName> keys, BiFunction<KeyName, Session, String> error) {
    for (KeyName key : waiters.keys().stream().filter(keys).toList()) {
      for (Waiter waiter : List.copyOf(waiters.of(key))) {
        suspensions.answer(waiter.session, reply -> reply.error(error.apply(key, waiter.session)));
      }
    }
  }

  public boolean hasReadyKeys() {
    return !ready.isEmpty();
  }

  /// Serves the waiters on keys that have changed, and those on the keys that this changes.
  public void serve(Retry retry) {
    while (!ready.isEmpty()) {
      List<Waiter> served = serve(ready.removeFirst(), retry);
      served.forEach(waiter -> suspensions.resume(waiter.session));
    }
  }

  private void countEndingKeys(Wait wait, int change) {
    if (wait.endsWithKey()) {
      wait.keys()
          .forEach(key -> endingKeys.merge(key, change, (a, b) -> a + b == 0 ? null : a + b));
    }
  }

  private List<Waiter> serve(KeyName key, Retry retry) {
    var served = new ArrayList<Waiter>();
    for (Waiter waiter : waiters.of(key)) {
      long entry = keyspace.glance(key);
      if (entry == Entry.ABSENT && !endingKeys.containsKey(key)) {
        break;
      }
      boolean concerned =
          waiter.wait.endsWithKey()
              || (entry != Entry.ABSENT && Entry.is(entry, waiter.wait.type()));
      if (concerned && !waiter.session.isClosing()) {
        blockedAgain = false;
        retry.run(waiter.session, waiter.wait.request());
        if (!blockedAgain) {
          served.add(waiter);
        }
      }
    }
    return served;
  }
}
