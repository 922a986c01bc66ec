package dev.larder.cache.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.larder.cache.Claim;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/// The view of `@Cacheable`: a miss takes the lease, and the put that follows fills it.
final class CacheableView extends CallView {
  /// Spring looks up a `Mono` when it is made. If nobody subscribes, nothing else ends the call.
  private static final Duration LONGEST_ASYNC_CALL = Duration.ofMinutes(1);

  private volatile @Nullable CompletableFuture<Boolean> deadline;

  CacheableView(Backing backing, ResolvableType declaredType) {
    super(backing, declaredType);
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return holdOrWrap(access.read(key));
  }

  @Override
  public CompletableFuture<?> retrieve(Object key) {
    return access
        .readAsync(key)
        .thenApply(
            claim -> {
              if (!claim.isHit()) {
                var timer =
                    new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, LONGEST_ASYNC_CALL.toSeconds(), SECONDS);
                var unused = timer.thenRun(this::end);
                deadline = timer;
              }
              return holdOrWrap(claim);
            })
        .copy();
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Claim<TypedValue> claim = takeClaim();
    if (claim != null) {
      complete(claim, value);
    }
  }

  @Override
  void end() {
    super.end();
    CompletableFuture<Boolean> timer = deadline;
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private @Nullable ValueWrapper holdOrWrap(Claim<TypedValue> claim) {
    if (!claim.isHit()) {
      hold(claim);
    }
    return wrap(claim);
  }
}
