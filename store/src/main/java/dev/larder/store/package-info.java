/// Data structures in native memory. Knows nothing of RESP, commands or connections.
///
/// - Callers hold the engine lock, which is why nothing here locks.
/// - Every allocation is reachable from exactly one place, so its owner can move it.
/// - A write allocates before it unlinks, so running out of memory leaves a structure valid.
@NullMarked
package dev.larder.store;

import org.jspecify.annotations.NullMarked;
