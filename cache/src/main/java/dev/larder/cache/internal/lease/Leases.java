package dev.larder.cache.internal.lease;

import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.Shard;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Takes the leases of one cache, and keeps those that this process holds alive.
public final class Leases {
  /// A load that takes longer is taken to hang, and its lease is left to run out.
  private static final long LONGEST_LOAD_MILLIS = Duration.ofMinutes(5).toMillis();

  private final Map<Long, Lease> held = new ConcurrentHashMap<>();
  private final Environment environment;
  private final long leaseMillis;
  private final long staleMillis;

  /// @param leaseTime how long a lease outlives its holder
  /// @param staleTime how long a value is kept after it has expired
  public Leases(Environment environment, Duration leaseTime, Duration staleTime) {
    this.environment = environment;
    leaseMillis = leaseTime.toMillis();
    staleMillis = staleTime.toMillis();
  }

  /// Takes the lease, leaving any value in place, unless the entry has changed since it was seen.
  ///
  /// @param owner whoever must never wait for this lease: usually a thread
  public Reply<Optional<Lease>> tryTake(Sighting seen, Object owner) {

    long until = environment.millisAt(seen.shard) + leaseMillis;
    return take(
        seen, seen.entry.withNonce(environment.random().nextLong()).leasedUntil(until), owner);
  }

  /// Takes the lease from whoever has it, and drops the value, since the row is about to change.
  public Reply<Optional<Lease>> tryTakeToWrite(Sighting seen, Object owner) {
    long now = environment.millisAt(seen.shard);
    var entry =
        Entry.changed(seen.entry.stamp(), environment.random().nextLong(), now)
            .leasedUntil(now + Lease.LINGER_MILLIS);
    Reply<Optional<Lease>> reply = take(seen, entry, owner);
    return () -> {
      Optional<Lease> lease = reply.join();
      lease.ifPresent(Lease::stopRenewing);
      return lease;
    };
  }

  /// Returns the lease that was seen, if this process holds it.
  public @Nullable Lease heldHere(Sighting seen) {
    return held.get(seen.entry.nonce());
  }

  public void renewAll() {
    held.values().removeIf(lease -> lease.now() - lease.takenAt() > LONGEST_LOAD_MILLIS);
    held.values().forEach(Lease::renew);
  }

  long leaseMillis() {
    return leaseMillis;
  }

  long now(Shard shard) {
    return environment.millisAt(shard);
  }

  /// How long the server must keep an entry for its value, its lease and its note of a change.
  long timeToLive(Entry entry, long now) {
    long keepUntil =
        Math.max(
            entry.content().expiresAt() + staleMillis,
            entry.changedAt() + Entries.CHANGE_MEMORY_MILLIS);
    if (entry.leaseUntil() != 0 || !entry.content().isAnswer()) {
      // A lapsed lease that nobody took over can still be filled.
      keepUntil =
          Math.max(keepUntil, Math.max(now, entry.leaseUntil()) + Entries.CHANGE_MEMORY_MILLIS);
    }
    return Math.max(1, keepUntil - now);
  }

  void ended(long nonce) {
    held.remove(nonce);
  }

  private Reply<Optional<Lease>> take(Sighting seen, Entry entry, Object owner) {
    var swapped =
        seen.shard.swap(seen.key, seen.stored, entry.encode(), timeToLive(entry, now(seen.shard)));
    var lease = new Lease(this, seen, entry, swapped, owner);
    held.put(entry.nonce(), lease);
    return () -> {
      boolean taken = false;
      try {
        taken = seen.shard.await(swapped);
        return taken ? Optional.of(lease) : Optional.empty();
      } finally {
        if (!taken) {
          lease.release(); // Does nothing on the server, unless a late swap succeeds after all.
        }
      }
    };
  }
}
