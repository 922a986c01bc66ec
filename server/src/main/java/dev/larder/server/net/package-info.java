/// Sockets and the event loops that serve them.
///
/// - A connection belongs to one loop, which alone reads its input and writes to its channel.
/// - Replies are appended, and detached for writing, only under the [EngineLock].
/// - Detached replies leave only when every hold allows it. Until then their connection runs
///   nothing.
/// - Scripts run outside Netty's callbacks, in the loop's turn, so that a long one can poll the
///   loop.
@NullMarked
package dev.larder.server.net;

import org.jspecify.annotations.NullMarked;
