/// Mutual exclusion across processes, from [dev.larder.cache.Larder#lock] or
/// [dev.larder.cache.Larder#redlock].
@NullMarked
package dev.larder.cache.lock;

import org.jspecify.annotations.NullMarked;
