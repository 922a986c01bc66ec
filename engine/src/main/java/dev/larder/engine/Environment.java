package dev.larder.engine;

import dev.larder.store.Hasher;
import java.time.InstantSource;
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
    Consumer<Throwable> faults) {}
