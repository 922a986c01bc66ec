/// The write-behind queue on the server, and the worker that empties it.
///
/// - A key has at most one queued write, its latest.
/// - A write leaves the queue only after the database has taken that very version of it.
/// - One process at a time, the holder of a lock, writes to the database.
/// - One that loses the lock in the middle of a batch has the writes that overtook it made again.
@NullMarked
package dev.larder.cache.internal.queue;

import org.jspecify.annotations.NullMarked;
