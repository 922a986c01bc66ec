/// Mutual exclusion across processes, on one server or by Redlock on several.
/// [dev.larder.cache.lock.DistributedLock] and [dev.larder.cache.lock.Hold] are API.
@NullMarked
package dev.larder.cache.lock;

import org.jspecify.annotations.NullMarked;
