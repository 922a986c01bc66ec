/// Streams: entries in order of their ids, and the consumer groups that read them.
///
/// - Entries lie in [Block]s, none of which is without a live one.
/// - A [Pending] entry is in the tree of its group and in that of one consumer. The group's owns
///   it.
/// - A change that is refused memory leaves the stream valid, and its effects true.
@NullMarked
package dev.larder.engine.stream;

import org.jspecify.annotations.NullMarked;
