package dev.larder.cache;

import dev.larder.cache.internal.lease.Lease;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A caller's turn to load one key, with its place in the gate and usually the lease.
final class LoadClaim<K, V> implements Claim<V> {
  private final Parts<K, V> parts;
  private final Filler<K, V> filler;
  private final Probe<K, V> probe;
  private final Caller caller;
  private final long startNanos;
  private Gate.@Nullable Pass pass;

  LoadClaim(
      Parts<K, V> parts, Filler<K, V> filler, Probe<K, V> probe, Caller caller, Gate.Pass pass) {
    this.parts = parts;
    this.filler = filler;
    this.probe = probe;
    this.caller = caller;
    this.pass = pass;
    startNanos = parts.nanoTime();
    parts.counters().count(CacheEvent.LOAD);
  }

  @Override
  public boolean isHit() {
    return false;
  }

  @Override
  public Optional<V> value() {
    return Optional.empty();
  }

  @Override
  public void fill(Optional<V> row) {
    leaveGate();
    probe.finish(row);
    filler.store(List.of(probe), caller, parts.nanoTime() - startNanos);
  }

  @Override
  public void close() {
    leaveGate();
    Filler.endLease(probe, Lease::decline);
  }

  private void leaveGate() {
    if (pass != null) {
      pass.close();
      pass = null;
    }
  }
}
