package dev.larder.engine;

import dev.larder.store.Hasher;
import java.time.InstantSource;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/// All that the engine takes from the world outside.
///
/// @param clock decides expiry and idle times
/// @param nanoTime times commands for the slow log
/// @param random drives sampling and the commands that pick at random
/// @param hasher hashes keys; its secret must not be guessable from what `random` gives
/// @param faults hears of each bug that made a command fail
public record Environment(
    InstantSource clock,
    LongSupplier nanoTime,
    RandomGenerator random,
    Hasher hasher,
    Consumer<Throwable> faults) {
  /// For a tool's engine, which has no clients to keep secrets from, and should stop at a fault.
  public static Environment seeded(InstantSource clock, long seed) {
    var random = new SplittableRandom(seed);
    return new Environment(
        clock,
        () -> 0,
        random,
        new Hasher(random),
        fault -> {
          throw new IllegalStateException(fault);
        });
  }
}
