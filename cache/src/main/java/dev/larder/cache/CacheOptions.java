package dev.larder.cache;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.internal.guard.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a [CacheBuilder] has been told, with the defaults for the rest.
final class CacheOptions<K, V> {
  private static final Duration MAX_DEFAULT_ABSENCE = Duration.ofSeconds(30);

  final String name;
  final Class<K> keyType;
  final Codec<V> codec;

  @Nullable Duration timeToLive;
  @Nullable Duration absentTimeToLive;
  double jitter = 0.1;
  double refreshAhead = 0.1;
  boolean refreshInBackground;
  boolean neverExpire;
  int hotReads;
  Duration hotTimeToLive = Duration.ZERO;
  Duration staleLimit = Duration.ZERO;
  @Nullable Schedule<K> schedule;

  long localTierBytes = 32L << 20;
  boolean shareValues;

  Duration leaseTime = Duration.ofSeconds(3);
  Duration maxWait = Duration.ofSeconds(10);
  int maxConcurrentLoads = 64;
  @Nullable Function<K, Optional<V>> fallback;

  @Nullable Predicate<K> admits;
  final List<GuardSource<K>> guards = new ArrayList<>();

  WriteBehind.@Nullable Writer<K, V> writer;
  int batchSize = 100;
  int queueCapacity = 100_000;
  Duration writeDelay = Duration.ofMillis(200);

  record Schedule<K>(Duration interval, Supplier<? extends Collection<? extends K>> keys) {}

  record GuardSource<K>(Layout layout, Supplier<? extends Stream<? extends K>> keys) {}

  CacheOptions(String name, Class<K> keyType, Codec<V> codec) {
    this.name = name;
    this.keyType = keyType;
    this.codec = codec;
  }

  /// Checks the settings against each other, and returns those that decide lifetimes.
  Lifetimes.Settings validate() {
    Duration life = timeToLive;
    if (life == null) {
      throw contradiction("it has no lifetime. Call timeToLive.");
    }
    if (hotReads > 0 && hotTimeToLive.compareTo(life) <= 0) {
      throw contradiction(
          "the lifetime of hot keys (%s) is not longer than timeToLive (%s). Raise it."
              .formatted(hotTimeToLive, life));
    }
    if (neverExpire && !staleLimit.isZero()) {
      throw contradiction(
          "neverExpire serves old values without the bound that serveStaleOnFailure sets. Drop one"
              + " of them.");
    }
    if (refreshInBackground && !neverExpire && refreshAhead == 0) {
      throw contradiction(
          "refreshInBackground never acts while refreshAhead is 0. Raise refreshAhead.");
    }
    if (schedule != null
        && !neverExpire
        && schedule.interval().toMillis() > life.toMillis() * (1 - jitter)) {
      throw contradiction(
          "entries can expire (timeToLive %s, less jitter) before refreshEvery (%s) reloads them. Shorten the interval."
              .formatted(life, schedule.interval()));
    }
    if (guards.size() > 1) {
      throw contradiction("it has more than one of bloomGuard and allowList. Keep one.");
    }
    Duration absence =
        absentTimeToLive != null
            ? absentTimeToLive
            : Collections.min(List.of(life, MAX_DEFAULT_ABSENCE));
    return new Lifetimes.Settings(
        life, absence, jitter, refreshAhead, neverExpire, hotReads, hotTimeToLive);
  }

  private IllegalStateException contradiction(String reason) {
    return new IllegalStateException("Cannot build cache " + name + ": " + reason);
  }
}
