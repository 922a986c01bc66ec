/// Sorted sets, and their commands.
///
/// - Members are in order of score, and those with equal scores in order of their names' bytes.
/// - No score is NaN, and no key holds an empty sorted set.
/// - A small one is packed in its entry. Once it has outgrown that it stays large, as in Redis.
@NullMarked
package dev.larder.engine.sorted;

import org.jspecify.annotations.NullMarked;
