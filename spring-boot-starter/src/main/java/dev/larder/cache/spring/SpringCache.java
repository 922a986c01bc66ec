package dev.larder.cache.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.larder.cache.Claim;
import dev.larder.cache.ManualAccess;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.core.ResolvableType;

/// One of Larder's caches as a Spring `Cache`. Each call stands alone, so a `get` followed by a
/// `put` has none of the lease's protection: use an annotation, or `get` with a loader.
class SpringCache implements Cache {
  final Backing backing;
  final ManualAccess<Object, TypedValue> access;
  private final ResolvableType declaredType;

  /// What all views of one cache share.
  record Backing(
      dev.larder.cache.Cache<Object, TypedValue> cache, ValueTypes types, boolean cachesNulls) {}

  SpringCache(Backing backing, ResolvableType declaredType) {
    this.backing = backing;
    this.declaredType = declaredType;
    access = backing.cache().manual();
  }

  @Override
  public String getName() {
    return backing.cache().name();
  }

  @Override
  public Object getNativeCache() {
    return backing.cache();
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return wrap(access.peek(key));
  }

  @Override
  @SuppressWarnings("unchecked") // Checked whenever there is a type to check against.
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null) {
      backing.types().register(type);
    }
    Object value = valueOf(access.peek(key));
    if (value != null && type != null && !type.isInstance(value)) {
      throw new IllegalStateException(
          "The cached value is a %s, not a %s"
              .formatted(value.getClass().getName(), type.getName()));
    }
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked") // As in every Spring cache, the caller vouches for the type.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    try (Claim<TypedValue> claim = access.read(key)) {
      if (claim.isHit()) {
        return (T) valueOf(claim);
      }
      T value;
      try {
        value = loader.call();
      } catch (Exception e) {
        throw new ValueRetrievalException(key, loader, e);
      }
      fill(claim, value);
      return value;
    }
  }

  @Override
  public CompletableFuture<?> retrieve(Object key) {
    return access
        .readAsync(key)
        .thenApply(
            claim -> {
              claim.close();
              return wrap(claim);
            });
  }

  @Override
  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // Spring's signature does not admit the nulls it expects.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    // A copy, so that a caller who cancels cannot keep the claim from being closed.
    return access
        .readAsync(key)
        .thenCompose(
            claim ->
                claim.isHit()
                    ? completedFuture((T) valueOf(claim))
                    : completedFuture(loader)
                        .thenCompose(Supplier::get)
                        .whenComplete(
                            (value, failure) -> {
                              try (claim) {
                                if (failure == null) {
                                  fill(claim, value);
                                }
                              }
                            }))
        .copy();
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    complete(access.write(key), value);
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Claim<TypedValue> claim = access.read(key);
    if (!claim.isHit()) {
      complete(claim, value);
    }
    return wrap(claim);
  }

  @Override
  public void evict(Object key) {
    backing.cache().invalidate(key);
  }

  @Override
  public void clear() {
    backing.cache().clear();
  }

  final void complete(Claim<TypedValue> claim, @Nullable Object value) {
    try (claim) {
      fill(claim, value);
    }
  }

  static @Nullable ValueWrapper wrap(Claim<TypedValue> claim) {
    return claim.isHit() ? new SimpleValueWrapper(valueOf(claim)) : null;
  }

  private void fill(Claim<TypedValue> claim, @Nullable Object value) {
    if (value != null) {
      claim.fill(Optional.of(backing.types().typed(value, declaredType)));
    } else if (backing.cachesNulls()) {
      claim.fill(Optional.empty());
    }
  }

  private static @Nullable Object valueOf(Claim<TypedValue> claim) {
    Optional<TypedValue> typed = claim.value();
    return typed.isPresent() ? typed.get().value() : null;
  }
}
