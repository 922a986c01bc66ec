package dev.larder.cache;

import dev.larder.cache.internal.lease.Evidence;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.objects.KeyText;
import dev.larder.cache.internal.store.KeyNames;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The cache's side of one database transaction. While the supplier given to
/// [LarderBuilder#transactions] returns it, invalidations and fills wait for [#complete], and keys
/// that it has changed are read from the database. Not thread-safe.
public final class CacheTransaction {
  private final OptionalLong beganAtNanos;
  private final Set<List<?>> changed = new HashSet<>();
  private final Deque<Consumer<Boolean>> actions = new ArrayDeque<>();

  private CacheTransaction(OptionalLong beganAtNanos) {
    this.beganAtNanos = beganAtNanos;
  }

  /// Call this before the database transaction begins.
  public static CacheTransaction begin() {
    return new CacheTransaction(OptionalLong.of(System.nanoTime()));
  }

  /// For a transaction that began at an unknown time. Its reads may come from a snapshot of any
  /// age, so they are not cached.
  public static CacheTransaction alreadyBegun() {
    return new CacheTransaction(OptionalLong.empty());
  }

  /// Call this once the database transaction has ended, however it did. Later calls do nothing.
  ///
  /// @param committed whether all of it is known to have committed. Only then is anything stored.
  ///   Changed keys are invalidated either way, since not every change can be rolled back.
  public void complete(boolean committed) {
    // Last first, so that a fill which a later change outdated finds its lease gone.
    while (!actions.isEmpty()) {
      actions.removeLast().accept(committed);
    }
    changed.clear();
  }

  /// Runs an action at the end of a transaction, or at once if there is none.
  static void afterCompletion(@Nullable CacheTransaction transaction, Consumer<Boolean> action) {
    if (transaction == null) {
      action.accept(true);
    } else {
      transaction.actions.add(action);
    }
  }

  /// Whether this transaction's view of the row is known to be current.
  boolean seesLatest(Sighting seen) {
    return beganAtNanos.isPresent() && !seen.mayHaveChangedSince(beganAtNanos.getAsLong());
  }

  /// Only for a transaction that [#seesLatest].
  Evidence evidence() {
    return new Evidence(beganAtNanos.orElseThrow());
  }

  void noteChange(KeyNames cache, String keyText) {
    changed.add(List.of(cache, keyText));
  }

  void noteClear(KeyNames cache) {
    changed.add(List.of(cache));
  }

  boolean hasChanged(KeyNames cache, Object key) {
    return !changed.isEmpty()
        && (changed.contains(List.of(cache)) || changed.contains(List.of(cache, KeyText.of(key))));
  }
}
