/// Snapshot files: when they are written, by which thread, and how they are loaded.
///
/// - The engine encodes under its lock, and a thread for each file does the writing.
/// - A file is only ever replaced whole, and only by the server that holds its claim.
/// - Nothing is saved unless the start has loaded all of the file that was there.
@NullMarked
package dev.larder.server.snapshot;

import org.jspecify.annotations.NullMarked;
