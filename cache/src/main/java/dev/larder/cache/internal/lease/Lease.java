package dev.larder.cache.internal.lease;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.Shard;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// The sole right to store a key's next value. Ends with [#fill], [#release], [#decline] or
/// [#fail].
public final class Lease {
  /// How long readers wait for a holder that is in the hands of a user's write or transaction, and
  /// so may be waiting for them in turn.
  static final long LINGER_MILLIS = 100;

  private final Leases leases;
  private final Shard shard;
  private final String key;
  private final Object owner;
  private final long takenAt;
  private Entry entry;

  /// Whether the server holds `entry`. Each swap is chained to the one before, so that a renewal
  /// and a fill cannot pass each other.
  private CompletableFuture<Boolean> stored;

  private boolean renewing = true;
  private boolean ended;
  private volatile @Nullable Staged staged;
  private volatile @Nullable RuntimeException failure;

  private record Staged(Object transaction, Content content) {}

  Lease(
      Leases leases, Sighting seen, Entry entry, CompletableFuture<Boolean> stored, Object owner) {
    this.leases = leases;
    this.shard = seen.shard;
    this.key = seen.key;
    this.entry = entry;
    this.stored = stored;
    this.owner = owner;
    takenAt = seen.now();
  }

  public long now() {
    return leases.now(shard);
  }

  public boolean isOwnedBy(Object caller) {
    return owner.equals(caller);
  }

  /// Stores the content, and answers false if the lease was lost.
  public synchronized Reply<Boolean> fill(Content content) {
    return end(entry.holding(content));
  }

  /// Stores the content of a row that the holder has just changed.
  public synchronized Reply<Boolean> fillChanged(Content content) {
    return end(Entry.changed(entry.stamp(), entry.nonce(), now()).holding(content));
  }

  /// Holds on to content until a transaction commits. Readers soon stop waiting for it, and one
  /// that can fill at once takes over. Another transaction does not, or a stream of long ones would
  /// take the lease from each other in turn, and none would fill.
  public synchronized void stage(Object transaction, Content content) {
    staged = new Staged(transaction, content);
    renewing = false;
    replace(entry.leasedUntil(now() + LINGER_MILLIS).reservedUntil(now() + leases.leaseMillis()));
  }

  public @Nullable Content stagedBy(@Nullable Object transaction) {
    Staged kept = staged;
    return kept != null && kept.transaction().equals(transaction) ? kept.content() : null;
  }

  /// Lets the next reader load. Does nothing if the lease has ended.
  public synchronized void release() {
    var unused = end(entry.leasedUntil(0));
  }

  /// Ends the lease on a row whose past is unknown. The entry now notes a change, so transactions
  /// that begin later can fill it however much the server evicts.
  public synchronized void doubt() {
    var unused = end(Entry.changed(entry.stamp(), entry.nonce(), now()).holding(entry.content()));
  }

  /// Ends a load that is not one to cache. Unless there is still a value to serve, all readers then
  /// load side by side.
  public synchronized void decline() {
    var unused =
        end(
            now() < entry.content().expiresAt()
                ? entry.leasedUntil(0)
                : entry.holding(Content.DECLINED));
  }

  /// Ends the lease, and leaves the cause for the callers in this process that waited for it.
  public synchronized void fail(RuntimeException cause) {
    failure = cause;
    // While there is a value to serve, a lease that lingers spaces out the attempts to refresh it.
    long until = Math.min(entry.leaseUntil(), entry.content().expiresAt());
    var unused = end(entry.leasedUntil(until));
  }

  public @Nullable RuntimeException failure() {
    return failure;
  }

  long takenAt() {
    return takenAt;
  }

  synchronized void renew() {
    if (renewing) {
      replace(entry.leasedUntil(now() + leases.leaseMillis()));
    }
  }

  synchronized void stopRenewing() {
    renewing = false;
  }

  private Reply<Boolean> end(Entry last) {
    if (ended) {
      return () -> false;
    }
    ended = true;
    renewing = false;
    leases.ended(entry.nonce());
    replace(last);
    var outcome = stored;
    return () -> shard.await(outcome);
  }

  private void replace(Entry next) {
    Entry previous = entry;
    entry = next;
    stored =
        stored.thenCompose(
            held ->
                held
                    ? shard.swap(
                        key, previous.encode(), next.encode(), leases.timeToLive(next, now()))
                    : completedFuture(false));
  }
}
