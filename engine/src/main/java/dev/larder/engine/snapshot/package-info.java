/// Whole values and whole keyspaces in Redis's RDB encoding: the writer and the loader of
/// snapshots, and `DUMP` and `RESTORE`. Files and threads are the server's business.
@NullMarked
package dev.larder.engine.snapshot;

import org.jspecify.annotations.NullMarked;
