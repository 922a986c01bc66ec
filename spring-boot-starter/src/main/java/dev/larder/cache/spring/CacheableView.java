package dev.larder.cache.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.larder.cache.Claim;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/// The view of `@Cacheable`: a miss takes the lease, and the put that follows fills it.
final class CacheableView extends CallView {
  /// A result that never completes must not keep its place in the gate.
  private static final Duration LONGEST_ASYNC_CALL = Duration.ofMinutes(1);

  @SuppressWarnings("NullAway") // Spring takes null for a miss.
  private static final CompletableFuture<@Nullable ValueWrapper> MISS =
      CompletableFuture.completedFuture(null);

  private volatile @Nullable CompletableFuture<Boolean> deadline;

  /// Spring looks up a `Mono` as it is made, but the lease must wait until it is wanted: many are
  /// made, as for `switchIfEmpty`, that nobody subscribes to.
  private final CompletableFuture<Boolean> wanted;

  CacheableView(Backing backing, ResolvableType declaredType, boolean reactive) {
    super(backing, declaredType);
    wanted = reactive ? new CompletableFuture<>() : CompletableFuture.completedFuture(true);
  }

  @Override
  void subscribed(@Nullable ReactiveTransaction within) {
    super.subscribed(within);
    wanted.complete(true);
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return holdOrWrap(access.read(key));
  }

  @Override
  public CompletableFuture<?> retrieve(Object key) {
    return wanted.thenCompose(unused -> isInReactiveTransaction() ? MISS : lookUp(key)).copy();
  }

  private CompletableFuture<@Nullable ValueWrapper> lookUp(Object key) {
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
            });
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Claim<TypedValue> claim = takeClaim();
    if (claim != null && isInReactiveTransaction()) {
      claim.close();
    } else if (claim != null) {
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
