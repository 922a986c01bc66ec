package dev.larder.cache;

import dev.larder.cache.internal.lease.Content;
import dev.larder.cache.internal.lease.Evidence;
import dev.larder.cache.internal.lease.Lease;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.objects.KeyText;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Tells the cache of changes to the database: at once, or when their transaction ends.
final class WritePath<K, V> {
  private final Parts<K, V> parts;

  WritePath(Parts<K, V> parts) {
    this.parts = parts;
  }

  void invalidate(List<String> keyTexts, @Nullable CacheTransaction transaction) {
    if (transaction != null) {
      keyTexts.forEach(keyText -> transaction.noteChange(parts.names(), keyText));
    }
    CacheTransaction.afterCompletion(
        transaction, committed -> parts.invalidations().invalidate(keyTexts));
  }

  void clear(@Nullable CacheTransaction transaction) {
    if (transaction != null) {
      transaction.noteClear(parts.names());
    }
    CacheTransaction.afterCompletion(transaction, committed -> parts.invalidations().clear());
  }

  /// Begins a write-through by taking the lease.
  ///
  /// @param beganAtNanos for a change that is already made, when it began. There is then no lease
  ///   if the key may have been written since.
  Claim<V> begin(K key, Caller caller, OptionalLong beganAtNanos) {
    String keyText = KeyText.of(key);
    CacheTransaction transaction = caller.transaction();
    if (transaction != null) {
      transaction.noteChange(parts.names(), keyText);
    }
    Optional<Lease> lease = Optional.empty();
    boolean mayFill = false;
    try {
      Sighting seen = parts.entries().read(keyText).join();
      if (beganAtNanos.isEmpty() || !seen.mayHaveChangedSince(beganAtNanos.getAsLong())) {
        lease = parts.leases().tryTakeToWrite(seen, caller.owner()).join();
        mayFill =
            beganAtNanos.isEmpty() || new Evidence(beganAtNanos.getAsLong()).isWhole(seen).join();
      }
    } catch (ServerUnavailableException e) {
      // The claim ends in an invalidation.
    }
    if (!mayFill) {
      lease.ifPresent(Lease::release);
    }
    return new WriteClaim(key, keyText, mayFill ? lease.orElse(null) : null, transaction);
  }

  /// Ends in a fill if it has the lease and a row, and in an invalidation in every other case.
  private final class WriteClaim implements Claim<V> {
    private final K key;
    private final String keyText;
    private final @Nullable Lease lease;
    private final @Nullable CacheTransaction transaction;
    private boolean ended;

    WriteClaim(
        K key, String keyText, @Nullable Lease lease, @Nullable CacheTransaction transaction) {
      this.key = key;
      this.keyText = keyText;
      this.lease = lease;
      this.transaction = transaction;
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
      Content content = lease == null ? null : parts.contentOf(key, row, lease.now(), 0);
      end(() -> content == null || hasChangedSinceSave(row, content) ? null : content);
    }

    @Override
    public void close() {
      end(() -> null);
    }

    /// An ORM goes on changing the object until the commit, as when it raises a version.
    private boolean hasChangedSinceSave(Optional<V> row, Content saved) {
      return transaction != null
          && row.isPresent()
          && !Arrays.equals(parts.values().tryEncode(row.get()), saved.payload());
    }

    private void end(Supplier<@Nullable Content> content) {
      if (!ended) {
        ended = true;
        CacheTransaction.afterCompletion(
            transaction, committed -> settle(committed ? content.get() : null));
      }
    }

    private void settle(@Nullable Content content) {
      if (lease != null && content != null) {
        parts.invalidations().writeThrough(keyText, lease, content);
        return;
      }
      parts.invalidations().invalidate(List.of(keyText));
      if (lease != null) {
        lease.release();
      }
    }
  }
}
