package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.Probe.Step;
import dev.larder.cache.internal.lease.Lease;
import dev.larder.cache.internal.lease.Sighting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Takes reads from the local tier, through the server and any waiting, to an answer or a load.
final class ReadPath<K, V> {
  private final Parts<K, V> parts;
  private final Prober<K, V> prober;
  private final Filler<K, V> filler;
  private final Settings<K> settings;
  private final Claim<V> refused = new Settled<>(true, Optional.empty());

  /// @param admits null if every key may exist
  record Settings<K>(
      @Nullable Predicate<K> admits, Duration maxWait, boolean refreshInBackground) {}

  private record Settled<V>(boolean isHit, Optional<V> value) implements Claim<V> {}

  ReadPath(Parts<K, V> parts, Filler<K, V> filler, Settings<K> settings) {
    this.parts = parts;
    this.filler = filler;
    this.settings = settings;
    prober = new Prober<>(parts);
  }

  /// Returns the answer if it takes no request.
  @Nullable Claim<V> findLocally(K key, @Nullable CacheTransaction transaction) {
    Predicate<K> admits = settings.admits();
    if (admits != null && !admits.test(key)) {
      parts.counters().count(CacheEvent.REFUSAL);
      return refused;
    }
    parts.lifetimes().noteRead(key);
    return transaction != null && transaction.hasChanged(parts.names(), key)
        ? null
        : parts.local().find(key);
  }

  Optional<V> resolve(K key, Caller caller) {
    var probe = new Probe<K, V>(key);
    resolveAll(List.of(probe), caller);
    return probe.answer;
  }

  /// Finishes every probe. It loads before it waits, so it never waits while it holds a lease.
  void resolveAll(List<Probe<K, V>> probes, Caller caller) {
    advance(
        probes,
        caller,
        loads -> {
          if (settings.refreshInBackground() && caller.maxAgeMillis() == Long.MAX_VALUE) {
            refreshInBackground(loads);
          }
          filler.load(Probe.at(Step.LOAD, loads), caller);
        });
  }

  /// Returns a hit, or leaves the load to the caller.
  Claim<V> claim(K key, Caller caller) {
    var probe = new Probe<K, V>(key);
    advance(List.of(probe), caller, loads -> {});
    if (probe.step == Step.LOAD) {
      try {
        QueuedWrites<K, V> queue = parts.queue();
        if (queue != null) {
          queue.answer(List.of(probe));
        }
        if (probe.step == Step.LOAD) {
          return new LoadClaim<>(parts, filler, probe, caller, filler.admit(caller));
        }
        filler.store(List.of(probe), caller, 0);
      } catch (RuntimeException e) {
        Filler.endLease(probe, Lease::release);
        filler.recover(probe, e);
      }
    }
    return new Settled<>(true, probe.answer);
  }

  Claim<V> peek(K key, Caller caller) {
    var probe = new Probe<K, V>(key);
    prober.read(List.of(probe), caller);
    return new Settled<>(probe.step == Step.DONE || probe.finishFromReserve(), probe.answer);
  }

  private void advance(List<Probe<K, V>> probes, Caller caller, Consumer<List<Probe<K, V>>> load) {
    long deadline = parts.nanoTime() + settings.maxWait().toNanos();
    List<Probe<K, V>> open = probes;
    while (!open.isEmpty()) {
      boolean lastRound = parts.nanoTime() - deadline >= 0;
      prober.advance(open, caller);
      if (lastRound) {
        Probe.at(Step.WAIT, open).forEach(ReadPath::stopWaiting);
      }
      load.accept(Probe.at(Step.LOAD, open));
      Probe.at(Step.WAIT, open).forEach(probe -> await(probe, deadline));
      open = Probe.at(Step.READ, open);
    }
  }

  private void await(Probe<K, V> probe, long deadline) {
    Sighting seen = requireNonNull(probe.seen);
    if (seen.isLeased()) {
      parts.counters().count(CacheEvent.WAIT);
    }
    try {
      seen.awaitChange(deadline - parts.nanoTime(), parts.environment().ticker());
    } catch (InterruptedException e) {
      throw LoadException.unchecked(e);
    }
    RuntimeException failure = probe.lease == null ? null : probe.lease.failure();
    probe.lease = null;
    probe.step = Step.READ;
    if (failure != null) {
      filler.recover(probe, failure);
    }
  }

  private static void stopWaiting(Probe<?, ?> probe) {
    probe.lease = null;
    probe.step = Step.LOAD;
  }

  /// Answers the probes that have a value in hand, and hands their leases to another thread.
  private void refreshInBackground(List<Probe<K, V>> loads) {
    var refreshes = new ArrayList<Probe<K, V>>();
    for (Probe<K, V> probe : loads) {
      if (probe.lease != null && probe.finishFromReserve()) {
        parts.counters().count(CacheEvent.SERVER_HIT);
        refreshes.add(probe.handOver());
      }
    }
    if (!refreshes.isEmpty()) {
      parts
          .environment()
          .background()
          .async()
          .execute(
              () -> {
                try {
                  filler.load(refreshes, Caller.detached());
                } catch (RuntimeException e) {
                  // Counted already, and the next reader tries again.
                }
              });
    }
  }
}
