package dev.larder.cache.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/// The view of `@CacheEvict(beforeInvocation = true)`. It evicts again when the call ends, since
/// another caller may cache the old row while the method runs.
final class EarlyEvictView extends CallView {
  private final List<CallView> viewsOfCall;
  private volatile Runnable eviction = () -> {};

  EarlyEvictView(Backing backing, List<CallView> viewsOfCall) {
    super(backing, ResolvableType.NONE);
    this.viewsOfCall = viewsOfCall;
  }

  @Override
  public void evict(Object key) {
    begin(() -> super.evict(key));
  }

  @Override
  public void clear() {
    begin(super::clear);
  }

  @Override
  void subscribed(@Nullable ReactiveTransaction within) {
    if (within != null) {
      within.afterEnd(eviction);
    }
  }

  @Override
  void end() {
    // A call that evicts in order to fill this cache afresh must keep its fill.
    if (viewsOfCall.stream()
        .filter(view -> view instanceof CacheableView || view instanceof CachePutView)
        .noneMatch(view -> view.backing.equals(backing))) {
      eviction.run();
    }
  }

  private void begin(Runnable first) {
    eviction = first;
    first.run();
  }
}
