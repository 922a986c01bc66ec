package dev.larder.cache.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Spring's cache interceptor, made to hand each call its own [CallView]s and to end them however
/// the call ends. Other providers' caches pass through untouched.
final class LarderCacheInterceptor extends CacheInterceptor {
  /// The views of the innermost annotated call on this thread.
  private static final ThreadLocal<@Nullable List<CallView>> VIEWS = new ThreadLocal<>();

  private final transient Map<MethodClassKey, ResolvableType> declaredTypes =
      new ConcurrentHashMap<>();

  @Override
  protected @Nullable Object execute(
      CacheOperationInvoker invoker, Object target, Method method, @Nullable Object[] arguments) {
    List<CallView> outer = VIEWS.get();
    var views = new ArrayList<CallView>(2);
    VIEWS.set(views);
    Object result = null;
    try {
      result =
          super.execute(
              () -> {
                views.forEach(CallView::beforeMethod);
                return invoker.invoke();
              },
              target,
              method,
              arguments);
    } finally {
      VIEWS.set(outer);
      result = endAfter(result, views);
    }
    return result;
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
    Collection<? extends Cache> caches = super.getCaches(context, resolver);
    List<CallView> views = VIEWS.get();
    if (views == null) {
      return caches;
    }
    var seen = new ArrayList<Cache>(caches.size());
    for (Cache cache : caches) {
      if (cache instanceof SpringCache ours) {
        CallView view = viewOf(ours.backing, context, views);
        views.add(view);
        seen.add(view);
      } else {
        seen.add(cache);
      }
    }
    return seen;
  }

  private CallView viewOf(
      SpringCache.Backing backing,
      CacheOperationInvocationContext<CacheOperation> context,
      List<CallView> views) {
    if (context.getOperation() instanceof CacheEvictOperation evict) {
      return evict.isBeforeInvocation()
          ? new EarlyEvictView(backing, views)
          : new CallView(backing, ResolvableType.NONE);
    }
    Method method = context.getMethod();
    Class<?> targetClass = context.getTarget().getClass();
    ResolvableType type =
        declaredTypes.computeIfAbsent(
            new MethodClassKey(method, targetClass),
            unused -> backing.types().declaredBy(method, targetClass));
    return context.getOperation() instanceof CachePutOperation
        ? new CachePutView(backing, type, () -> earlyKey(context))
        : new CacheableView(
            backing,
            type,
            method.getReturnType() == Mono.class || method.getReturnType() == Flux.class);
  }

  /// Evaluates the key in a context of its own, since Spring's would remember it.
  private @Nullable Object earlyKey(CacheOperationInvocationContext<CacheOperation> context) {
    CacheOperation operation = context.getOperation();
    if ((operation.getKey() + operation.getCondition()).contains("#result")) {
      return null;
    }
    List<CallView> views = VIEWS.get();
    VIEWS.remove();
    try {
      return new Rehearsal(context).key();
    } catch (RuntimeException notYet) {
      return null; // If it still fails after the method, Spring reports it.
    } finally {
      VIEWS.set(views);
    }
  }

  private final class Rehearsal extends CacheOperationContext {
    Rehearsal(CacheOperationInvocationContext<CacheOperation> call) {
      super(
          getCacheOperationMetadata(
              call.getOperation(),
              call.getMethod(),
              AopProxyUtils.ultimateTargetClass(call.getTarget())),
          call.getArgs(),
          call.getTarget());
    }

    @Nullable Object key() {
      return isConditionPassing(null) ? generateKey(null) : null;
    }
  }

  private static Mono<?> announceSubscriber(List<CallView> views) {
    return ReactiveTransaction.join()
        .doOnSuccess(within -> views.forEach(view -> view.subscribed(within)));
  }

  private static @Nullable Object endAfter(@Nullable Object result, List<CallView> views) {
    if (result instanceof CompletableFuture<?> future) {
      var unused = future.whenComplete((value, failure) -> views.forEach(CallView::end));
    } else if (result instanceof Mono<?> mono) {
      return announceSubscriber(views).then(mono).doFinally(signal -> views.forEach(CallView::end));
    } else if (result instanceof Flux<?> flux) {
      return announceSubscriber(views)
          .thenMany(flux)
          .doFinally(signal -> views.forEach(CallView::end));
    } else {
      views.forEach(CallView::end);
    }
    return result;
  }
}
