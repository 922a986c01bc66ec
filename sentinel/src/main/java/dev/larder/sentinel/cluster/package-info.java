/// Keeps the slot map of a cluster, whose shards the sentinels watch as they do any other.
///
/// - A map is in the ledger before any node hears of it, and replaces only the one before it.
/// - A map confirms as a primary only the process that the sentinels have chosen.
/// - Slots change hands only in an attempt that both ends are ready in. A new tenure at either end
///   begins a new attempt, in the same map.
@NullMarked
package dev.larder.sentinel.cluster;

import org.jspecify.annotations.NullMarked;
