/// Commands that wait for a key.
///
/// - A waiter is served after the command, transaction or script that fed its key, and before any
///   other runs.
/// - The waiters on one key are served in the order that they came.
@NullMarked
package dev.larder.engine.blocking;

import org.jspecify.annotations.NullMarked;
