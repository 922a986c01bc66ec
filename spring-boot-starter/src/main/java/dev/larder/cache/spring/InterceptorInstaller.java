package dev.larder.cache.spring;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.PriorityOrdered;

/// Puts [LarderCacheInterceptor] in the place of the interceptor that `@EnableCaching` declares.
final class InterceptorInstaller implements BeanPostProcessor, PriorityOrdered {
  private final BeanFactory beans;

  InterceptorInstaller(BeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean.getClass() != CacheInterceptor.class) {
      return bean;
    }
    var original = (CacheInterceptor) bean;
    var replacement = new LarderCacheInterceptor();
    replacement.configure(
        original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
    replacement.setCacheOperationSource(original.getCacheOperationSource());
    replacement.setBeanFactory(beans);
    return replacement;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
