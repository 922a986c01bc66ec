/// A cache that shields a database. Start at [dev.larder.cache.Larder].
///
/// A read goes local tier, server, guard, lease, write-behind queue, gate, loader.
@NullMarked
package dev.larder.cache;

import org.jspecify.annotations.NullMarked;
