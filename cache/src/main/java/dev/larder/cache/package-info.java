/// A cache that shields a database. Start at [dev.larder.cache.Larder].
///
/// A read goes local tier, server, guard, lease, write-behind queue, gate, loader.
///
/// The packages under `dev.larder.cache.internal` are not API, and may change in any release.
@NullMarked
package dev.larder.cache;

import org.jspecify.annotations.NullMarked;
