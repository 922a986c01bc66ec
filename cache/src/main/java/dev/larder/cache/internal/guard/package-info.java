/// Shared bitmaps that say which keys cannot exist.
///
/// - A guard refuses a key only if it is whole and bears the cache's current stamp.
/// - A rebuild opens its bitmap to writers before it scans the database, so each row is either in
///   the scan or added by its writer.
@NullMarked
package dev.larder.cache.internal.guard;

import org.jspecify.annotations.NullMarked;
