/// Samples the use of keys, and says from that what is hot, what misses, what expires together, and
/// what another size or policy would do.
///
/// - A request only ever appends to a sample. All else is worked out when someone asks.
/// - Samples grow with use up to a fixed bound, so an idle server has none.
/// - No report names a key, or counts one under a prefix, that its user may not read.
/// - Under the engine lock a report only copies its samples. It is worked out off the lock, and so
///   are estimates, from pages of the log that no longer change.
@NullMarked
package dev.larder.engine.insight;

import org.jspecify.annotations.NullMarked;
