/// Grants and renews locks, on one server or by Redlock on several.
@NullMarked
package dev.larder.cache.internal.lock;

import org.jspecify.annotations.NullMarked;
