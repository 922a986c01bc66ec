/// Larder's cache behind `@Cacheable`, `@CachePut` and `@CacheEvict`.
///
/// Spring's `Cache` sees a miss and a put as unrelated calls, knows no value types, and hears
/// nothing when a method throws. So [dev.larder.cache.spring.LarderCacheInterceptor] gives each
/// annotated call its own views of the caches, which carry the lease from miss to put and end with
/// the call.
@NullMarked
package dev.larder.cache.spring;

import org.jspecify.annotations.NullMarked;
