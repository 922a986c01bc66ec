package dev.larder.cache;

import dev.larder.cache.internal.lease.Lease;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.objects.KeyText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One key's way through a read.
final class Probe<K, V> {
  enum Step {
    READ,
    /// Take the lease.
    CONTEND,
    WAIT,
    LOAD,
    DONE
  }

  /// A value that could be served, though it is due for a refresh or has expired.
  record Reserve<V>(Optional<V> value, boolean expired) {}

  final K key;
  final String text;
  Step step = Step.READ;
  Optional<V> answer = Optional.empty();

  /// The latest read; null if the server was left aside.
  @Nullable Sighting seen;

  @Nullable Reserve<V> reserve;

  /// The lease that this read holds, or at [Step#WAIT] the one in this process that it waits for.
  @Nullable Lease lease;

  Probe(K key) {
    this.key = key;
    text = KeyText.of(key);
  }

  void finish(Optional<V> value) {
    answer = value;
    step = Step.DONE;
  }

  /// Finishes with the cached value if that has not expired.
  boolean finishFromReserve() {
    if (reserve == null || reserve.expired()) {
      return false;
    }
    finish(reserve.value());
    return true;
  }

  /// Moves the load and its lease to a new probe, for another thread to finish.
  Probe<K, V> handOver() {
    var load = new Probe<K, V>(key);
    load.step = Step.LOAD;
    load.seen = seen;
    load.reserve = reserve;
    load.lease = lease;
    lease = null;
    return load;
  }

  static <K, V> List<Probe<K, V>> at(Step step, List<Probe<K, V>> probes) {
    var found = new ArrayList<Probe<K, V>>();
    for (Probe<K, V> probe : probes) {
      if (probe.step == step) {
        found.add(probe);
      }
    }
    return found;
  }
}
