/// The lease protocol, on bytes.
///
/// - A value is stored only by swapping it for the lease that was taken before it was loaded.
/// - An invalidation overwrites whatever is there, lease included, so a load that it overtook can
///   store nothing.
/// - An entry counts only under the stamp that it was written with. The stamp changes when the
///   cache is cleared, the server's history changes or the values change their format.
/// - All times are milliseconds by the server's clock.
@NullMarked
package dev.larder.cache.internal.lease;

import org.jspecify.annotations.NullMarked;
