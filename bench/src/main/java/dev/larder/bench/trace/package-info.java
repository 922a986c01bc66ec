/// Replays recorded sequences of keys against the engine and against two models, to count misses.
@NullMarked
package dev.larder.bench.trace;

import org.jspecify.annotations.NullMarked;
