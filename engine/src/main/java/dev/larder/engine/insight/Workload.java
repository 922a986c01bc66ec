package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Tap.Use;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.simulation.Miniature;
import dev.larder.engine.simulation.Tuning;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/// An excerpt of the log, ready to be played into caches of other sizes and policies.
///
/// It takes the clients to store what they miss. So where a miniature misses a key that the server
/// had, the key is stored as it last was. Where it has a key that the server missed, the write that
/// followed is left out.
final class Workload {
  /// About what a key takes in the index.
  private static final int INDEX_BYTES = 12;

  private final UseLog.Excerpt excerpt;

  /// For each use in the sample, its place in the excerpt and its key's number.
  private final int[] places;

  private final int[] numbers;
  private final int keys;

  /// The pages before this one only fill the cache.
  private final int firstScoredPage;

  private final int usualBytes;
  private final long sampledMisses;

  Workload(UseLog.Excerpt excerpt) {
    this.excerpt = excerpt;
    int length = (excerpt.pages().size() - 1) * LogPage.USES + excerpt.lastPageUses();
    places =
        IntStream.range(0, length)
            .filter(place -> page(place).level(place % LogPage.USES) >= excerpt.level())
            .toArray();
    numbers = Arrays.stream(places).map(place -> page(place).key(place % LogPage.USES)).toArray();
    keys = renumber(numbers);
    firstScoredPage = excerpt.isWhole() ? 0 : excerpt.pages().size() / 3;
    usualBytes =
        (int)
            Arrays.stream(places)
                .map(place -> page(place).bytes(place % LogPage.USES))
                .filter(bytes -> bytes != LogPage.UNMEASURED)
                .average()
                .orElse(0);
    sampledMisses =
        Arrays.stream(places)
            .filter(place -> isScored(place) && page(place).use(place % LogPage.USES) == Use.MISS)
            .count();
  }

  /// @param filled whether the cache was ever full
  record Outcome(double hitRatio, boolean filled) {}

  int keys() {
    return keys;
  }

  /// The server's reads that the estimates are about, sampled or not.
  long reads() {
    return excerpt.hits() - excerpt.pages().get(firstScoredPage).hitsBefore + misses();
  }

  double observedHitRatio() {
    return 1 - (double) misses() / (double) reads();
  }

  boolean hasKeys(boolean withDeadline) {
    return Arrays.stream(places)
        .anyMatch(
            place -> {
              LogPage page = page(place);
              int at = place % LogPage.USES;
              boolean present = page.use(at) == Use.HIT || page.use(at) == Use.WRITE;
              return present && (page.lifetimeMillis(at) != Miniature.FOREVER) == withDeadline;
            });
  }

  /// The sample says only how many more or fewer misses there would be than the server had, which
  /// cancels most of its luck in picking keys.
  Outcome play(Tuning tuning, EvictionPolicy policy, long maxMemoryBytes) {
    try (var cache = new Miniature(tuning, policy, maxMemoryBytes >> excerpt.level(), keys, 1)) {
      long moreMisses = (new Clients(cache).play() - sampledMisses) << excerpt.level();
      double hitRatio = observedHitRatio() - (double) moreMisses / (double) reads();
      return new Outcome(Math.clamp(hitRatio, 0, 1), cache.hasBeenFull());
    }
  }

  private long misses() {
    return excerpt.misses() - excerpt.pages().get(firstScoredPage).missesBefore;
  }

  private LogPage page(int place) {
    return excerpt.pages().get(place / LogPage.USES);
  }

  private boolean isScored(int place) {
    return place / LogPage.USES >= firstScoredPage;
  }

  /// Replaces each value by its rank among the distinct ones, and counts those.
  private static int renumber(int[] values) {
    int[] distinct = values.clone();
    Arrays.sort(distinct);
    int count = 0;
    for (int i = 0; i < distinct.length; i++) {
      if (count == 0 || distinct[i] != distinct[count - 1]) {
        distinct[count++] = distinct[i];
      }
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = Arrays.binarySearch(distinct, 0, count, values[i]);
    }
    return count;
  }

  /// What the clients would have done with one miniature.
  private final class Clients {
    private final Miniature cache;
    private final int[] bytes = new int[keys];
    private final int[] lifetimes = new int[keys];
    private final BitSet seen = new BitSet(keys);
    private final BitSet fillNotNeeded = new BitSet(keys);

    Clients(Miniature cache) {
      this.cache = cache;
    }

    /// Returns the misses.
    long play() {
      long misses = 0;
      long now = 0;
      int lastMillis = page(0).millis(0);
      for (int i = 0; i < places.length; i++) {
        LogPage page = page(places[i]);
        int at = places[i] % LogPage.USES;
        if (page.millis(at) != lastMillis) {
          now += Math.max(0, page.millis(at) - lastMillis);
          lastMillis = page.millis(at);
          cache.setTime(now);
        }
        if (misses(numbers[i], page, at) && isScored(places[i])) {
          misses++;
        }
      }
      return misses;
    }

    private boolean misses(int key, LogPage page, int at) {
      boolean isFirstSight = !seen.get(key);
      seen.set(key);
      if (page.bytes(at) != LogPage.UNMEASURED) {
        bytes[key] = page.bytes(at);
      }
      Use use = page.use(at);
      if (isFirstSight || use == Use.WRITE) {
        lifetimes[key] = page.lifetimeMillis(at);
      }
      return switch (use) {
        case HIT -> {
          boolean hit = cache.read(key);
          if (!hit) {
            store(key);
          }
          // A key from before the log would still be in a cache that has evicted nothing.
          yield !hit && !(isFirstSight && !cache.hasBeenFull());
        }
        case MISS -> {
          fillNotNeeded.set(key, cache.read(key));
          yield !fillNotNeeded.get(key);
        }
        case WRITE -> {
          if (!fillNotNeeded.get(key) || !cache.contains(key)) {
            store(key);
          }
          fillNotNeeded.clear(key);
          yield false;
        }
        case REMOVAL -> {
          cache.remove(key);
          yield false;
        }
      };
    }

    private void store(int key) {
      int size = bytes[key] == LogPage.UNMEASURED ? usualBytes : bytes[key];
      cache.write(key, size + INDEX_BYTES, lifetimes[key]);
    }
  }
}
