package dev.larder.cache.spring;

import dev.larder.cache.Claim;
import dev.larder.cache.internal.objects.KeyText;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/// The view of `@CachePut`: a write-through, whose lease is taken before the method runs.
final class CachePutView extends CallView {
  private final long beganAtNanos = System.nanoTime();
  private final Supplier<@Nullable Object> earlyKey;
  private volatile @Nullable String leasedKey;

  /// @param earlyKey gives the key before the method runs, or null if only its result can tell
  CachePutView(Backing backing, ResolvableType declaredType, Supplier<@Nullable Object> earlyKey) {
    super(backing, declaredType);
    this.earlyKey = earlyKey;
  }

  @Override
  void beforeMethod() {
    Object key = earlyKey.get();
    if (key != null) {
      leasedKey = KeyText.of(key);
      hold(access.write(key));
    }
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    if (isInReactiveTransaction()) {
      evict(key);
      return;
    }
    // The method may have changed the key, as a save does when it assigns an id.
    Claim<TypedValue> claim = KeyText.of(key).equals(leasedKey) ? takeClaim() : null;
    complete(claim != null ? claim : access.wrote(key, beganAtNanos), value);
  }
}
