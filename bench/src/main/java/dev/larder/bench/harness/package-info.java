/// Starts servers, puts load on them, and keeps the comparison fair.
///
/// - One server runs at a time, on its own core. The others are frozen or not yet started.
/// - Whatever is done to one contender, warm-up included, is done to each.
/// - An error reply or a wrong one ends the run with a [BenchFailure].
@NullMarked
package dev.larder.bench.harness;

import org.jspecify.annotations.NullMarked;
