/// The append-only log: a snapshot, and the effect stream since, in Redis's files.
///
/// - The manifest on the disk always names a whole log. A rewrite builds the next one beside it,
///   and effects go to both until the manifest has been replaced.
/// - No reply leaves before the effects that it depends on are in every file that may be the log.
/// - Once a client has been told that the log is on, no write is acknowledged while there is none.
/// - Nothing is changed on the disk until all of a log has loaded.
/// - A thread may take a file's own locks while it holds the engine lock, and never the reverse.
@NullMarked
package dev.larder.server.aof;

import org.jspecify.annotations.NullMarked;
