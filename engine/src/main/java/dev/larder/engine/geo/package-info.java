/// Places on the Earth, kept as sorted sets whose scores are geohashes.
///
/// - Scores, distances and the order of unsorted results are Redis's, so the arithmetic keeps its
///   order of operations.
/// - Trigonometry is [StrictMath]'s, so that a replay on any machine stores the same scores.
@NullMarked
package dev.larder.engine.geo;

import org.jspecify.annotations.NullMarked;
