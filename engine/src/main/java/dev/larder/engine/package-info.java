/// What commands mean. No sockets, files or threads: time and randomness are passed in.
///
/// - Callers hold the engine lock, except where a method says otherwise.
/// - Time stands still during a command, and nothing is evicted or moved.
/// - Strings hold one character for each byte, as on the wire.
@NullMarked
package dev.larder.engine;

import org.jspecify.annotations.NullMarked;
