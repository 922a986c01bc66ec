package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.Probe.Step;
import dev.larder.cache.internal.guard.Guard;
import dev.larder.cache.internal.lease.Content;
import dev.larder.cache.internal.lease.Evidence;
import dev.larder.cache.internal.lease.Lease;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.store.Reply;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Asks the server about keys, and decides for each whether to answer, wait or load.
final class Prober<K, V> {
  private final Parts<K, V> parts;

  Prober(Parts<K, V> parts) {
    this.parts = parts;
  }

  /// Takes each probe from [Step#READ] to [Step#DONE], [Step#WAIT] or [Step#LOAD], in at most three
  /// round trips for them all, or four in a transaction.
  void advance(List<Probe<K, V>> probes, Caller caller) {
    read(probes, caller);
    Guard guard = parts.guard();
    if (guard != null) {
      screen(probes, guard);
    }
    Reply.pipeline(
        Probe.at(Step.CONTEND, probes),
        probe -> parts.leases().tryTake(requireNonNull(probe.seen), caller.owner()),
        this::contended,
        probe -> {
          if (!probe.finishFromReserve()) {
            bypass(probe);
          }
        });
    CacheTransaction transaction = caller.transaction();
    if (transaction != null) {
      dropDoubtfulLeases(probes, transaction);
    }
  }

  /// The first of those round trips, which changes nothing on the server.
  void read(List<Probe<K, V>> probes, Caller caller) {
    CacheTransaction transaction = caller.transaction();
    for (Probe<K, V> probe : Probe.at(Step.READ, probes)) {
      probe.seen = null;
      probe.reserve = null;
      probe.lease = null;
      if (transaction != null && transaction.hasChanged(parts.names(), probe.key)) {
        probe.step = Step.LOAD;
      } else if (parts.invalidations().isOwed(probe.text)) {
        bypass(probe);
      }
    }
    Reply.pipeline(
        Probe.at(Step.READ, probes),
        probe -> parts.entries().read(probe.text),
        (probe, seen) -> inspect(probe, seen, caller),
        this::bypass);
  }

  private void inspect(Probe<K, V> probe, Sighting seen, Caller caller) {
    if (parts.invalidations().isOwed(probe.text)) {
      bypass(probe);
      return;
    }
    Content content = seen.content();
    probe.seen = seen;
    probe.reserve = parts.values().tryDecode(content, seen.now());
    boolean due =
        seen.now() >= content.refreshAt()
            || seen.now() - content.loadedAt() >= caller.maxAgeMillis();
    CacheTransaction transaction = caller.transaction();
    boolean mayFill = transaction == null || (transaction.seesLatest(seen) && !seen.isReserved());
    if ((!due || seen.isLeased() || !mayFill) && hit(probe)) {
      parts.local().keep(probe.key, seen, probe.answer);
      return;
    }
    Lease held = parts.leases().heldHere(seen);
    if (held != null && held.isOwnedBy(caller.owner())) {
      reuse(probe, held.stagedBy(transaction), seen.now());
    } else if (seen.isLeased() && content.kind() != Content.Kind.DECLINED) {
      probe.lease = held;
      probe.step = Step.WAIT;
    } else {
      probe.step = mayFill && !seen.isLeased() ? Step.CONTEND : Step.LOAD;
    }
  }

  /// Serves a transaction what it loaded earlier, and is keeping until it commits.
  private void reuse(Probe<K, V> probe, @Nullable Content staged, long now) {
    probe.reserve = staged == null ? null : parts.values().tryDecode(staged, now);
    if (!hit(probe)) {
      probe.step = Step.LOAD;
    }
  }

  private void screen(List<Probe<K, V>> probes, Guard guard) {
    var misses =
        probes.stream()
            .filter(
                probe ->
                    (probe.step == Step.CONTEND || probe.step == Step.LOAD)
                        && probe.seen != null
                        && probe.reserve == null)
            .toList();
    Reply.pipeline(
        misses,
        probe -> guard.mayExist(probe.text),
        (probe, mayExist) -> {
          if (!mayExist) {
            parts.counters().count(CacheEvent.REFUSAL);
            probe.finish(Optional.empty());
          }
        },
        this::bypass);
  }

  /// Keeps a transaction from filling a key that may have changed under its snapshot unnoticed.
  private void dropDoubtfulLeases(List<Probe<K, V>> probes, CacheTransaction transaction) {
    var leased = Probe.at(Step.LOAD, probes).stream().filter(probe -> probe.lease != null).toList();
    if (leased.isEmpty()) {
      return;
    }
    Evidence evidence = transaction.evidence();
    Reply.pipeline(
        leased,
        probe -> evidence.isWhole(requireNonNull(probe.seen)),
        (probe, whole) -> {
          if (!whole) {
            Filler.endLease(probe, Lease::doubt);
          }
        },
        probe -> Filler.endLease(probe, Lease::doubt));
  }

  private void contended(Probe<K, V> probe, Optional<Lease> won) {
    if (won.isPresent()) {
      probe.lease = won.get();
      probe.step = Step.LOAD;
    } else if (!hit(probe)) {
      probe.step = Step.WAIT; // The entry has changed, so the wait ends at once.
    }
  }

  private boolean hit(Probe<K, V> probe) {
    boolean served = probe.finishFromReserve();
    if (served) {
      parts.counters().count(CacheEvent.SERVER_HIT);
    }
    return served;
  }

  private void bypass(Probe<K, V> probe) {
    parts.counters().count(CacheEvent.BYPASS);
    probe.seen = null;
    probe.step = Step.LOAD;
  }
}
