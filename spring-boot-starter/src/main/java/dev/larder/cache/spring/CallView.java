package dev.larder.cache.spring;

import dev.larder.cache.Claim;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/// A cache as one annotation of one call sees it. It may hold a claim until the call ends.
class CallView extends SpringCache {
  private @Nullable Claim<TypedValue> claim;
  private boolean ended;
  private volatile @Nullable ReactiveTransaction transaction;

  CallView(Backing backing, ResolvableType declaredType) {
    super(backing, declaredType);
  }

  /// Called just before the method runs, if it does.
  void beforeMethod() {}

  /// Called when somebody subscribes to the `Mono` or `Flux` that the call returned.
  void subscribed(@Nullable ReactiveTransaction within) {
    transaction = within;
  }

  final boolean isInReactiveTransaction() {
    return transaction != null;
  }

  @Override
  public void evict(Object key) {
    nowAndAfterTransaction(() -> super.evict(key));
  }

  @Override
  public void clear() {
    nowAndAfterTransaction(super::clear);
  }

  private void nowAndAfterTransaction(Runnable eviction) {
    ReactiveTransaction within = transaction;
    if (within != null) {
      within.afterEnd(eviction);
    }
    eviction.run();
  }

  /// Keeps a claim for the put that should follow; an asynchronous call may have ended by now.
  final void hold(Claim<TypedValue> taken) {
    synchronized (this) {
      if (!ended) {
        claim = taken;
        return;
      }
    }
    taken.close();
  }

  final synchronized @Nullable Claim<TypedValue> takeClaim() {
    Claim<TypedValue> held = claim;
    claim = null;
    return held;
  }

  /// Gives up the claim, if no put used it: the method threw, or `unless` said no.
  void end() {
    synchronized (this) {
      ended = true;
    }
    Claim<TypedValue> unused = takeClaim();
    if (unused != null) {
      unused.close();
    }
  }
}
