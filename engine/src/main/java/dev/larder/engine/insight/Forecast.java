package dev.larder.engine.insight;

import static java.util.Comparator.comparingLong;

import dev.larder.engine.insight.RecentUses.Sample;
import dev.larder.engine.keyspace.Tap.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/// How many keys will expire when, if none is written meanwhile.
///
/// @param waves those of the next quarter of an hour, largest first
record Forecast(List<Family> prefixes, List<Wave> waves) {
  private static final int ROWS = 20;
  private static final int STEPS = 60;
  private static final long SHORT_STEP_MILLIS = 15_000;
  private static final long LONG_STEP_MILLIS = 24 * 60_000;

  /// Keys that are due sooner cannot be told from short-lived ones that are renewed all the time.
  private static final long NEAREST_WAVE_MILLIS = 2000;

  private static final long FARTHEST_WAVE_MILLIS = STEPS * SHORT_STEP_MILLIS;
  private static final int FEWEST_WAVE_KEYS = 1000;
  private static final int FEWEST_WAVE_SAMPLES = 8;

  /// A wave holds this share of the keys that are due within ten of its widths.
  private static final double WAVE_SHARE = 0.6;

  private static final long LATELY_MILLIS = 1500;
  private static final long LONGEST_BURST_MILLIS = 2500;

  /// @param keys all those that have a deadline
  /// @param soon those due in each 15 seconds of the next quarter of an hour
  /// @param today those due in each 24 minutes of the next day
  record Family(String prefix, long keys, List<Long> soon, List<Long> today) {}

  record Wave(String prefix, long keys, long inMillis, long lastingMillis) {}

  private record Due(String name, long inMillis, double keys) {}

  /// @param keys from [KeySample#timesLeft]
  static Forecast of(List<KeySample.Member> keys, List<Sample> uses, Predicate<String> isVisible) {
    List<Sample> writes =
        uses.stream()
            .filter(use -> use.use() == Use.WRITE && use.millisLeft() >= 0)
            .filter(use -> isVisible.test(use.key().text()))
            .toList();
    List<Due> all =
        keys.stream()
            .filter(key -> isVisible.test(key.name()))
            .map(key -> new Due(key.name(), key.measure(), key.weight()))
            .filter(due -> due.inMillis >= 0)
            .sorted(comparingLong(Due::inMillis))
            .toList();
    var families = new ArrayList<Family>();
    var waves = new ArrayList<Wave>();
    Prefixes.group(all, Due::name).entrySet().stream()
        .sorted(comparingLong(family -> -family.getValue().size()))
        .limit(ROWS)
        .forEach(
            family -> {
              List<Due> dues = family.getValue();
              families.add(
                  new Family(
                      family.getKey(),
                      keysIn(dues),
                      inSteps(dues, SHORT_STEP_MILLIS),
                      inSteps(dues, LONG_STEP_MILLIS)));
              waveIn(family.getKey(), dues)
                  .filter(wave -> !isRolling(wave, writes))
                  .ifPresent(waves::add);
            });
    waves.sort(comparingLong(wave -> -wave.keys));
    return new Forecast(families, waves);
  }

  /// Running totals are rounded, not steps, so that the steps add up.
  private static List<Long> inSteps(List<Due> dues, long stepMillis) {
    LongUnaryOperator before = step -> keysIn(between(dues, 0, step * stepMillis));
    return LongStream.range(0, STEPS)
        .mapToObj(step -> before.applyAsLong(step + 1) - before.applyAsLong(step))
        .toList();
  }

  private static Optional<Wave> waveIn(String prefix, List<Due> dues) {
    List<Due> densest = List.of();
    for (Due first : between(dues, NEAREST_WAVE_MILLIS, FARTHEST_WAVE_MILLIS)) {
      long from = first.inMillis;
      long width = widthAt(from);
      List<Due> inside = between(dues, from, from + width);
      if (inside.size() > densest.size()
          && inside.size()
              >= WAVE_SHARE * between(dues, from - 10 * width, from + 11 * width).size()) {
        densest = inside;
      }
    }
    if (densest.size() < FEWEST_WAVE_SAMPLES || keysIn(densest) < FEWEST_WAVE_KEYS) {
      return Optional.empty();
    }
    long start = densest.getFirst().inMillis;
    return Optional.of(
        new Wave(prefix, keysIn(densest), start, densest.getLast().inMillis - start));
  }

  /// A tenth of a lifetime is the usual jitter, so a wave is a third of that wide.
  private static long widthAt(long inMillis) {
    return Math.clamp(inMillis / 30, 2000, 10_000);
  }

  /// Whether steady writes explain it, as when every request renews a session. Those keys stay as
  /// far from their end as they are now.
  private static boolean isRolling(Wave wave, List<Sample> writes) {
    long width = widthAt(wave.inMillis);
    long lately = 0;
    boolean isSteady = false;
    for (Sample write : writes) {
      long behind = write.millisLeft() + write.ageMillis() - wave.inMillis;
      if (behind >= 0 && behind <= 2 * width && write.key().text().startsWith(wave.prefix)) {
        lately += write.ageMillis() < LATELY_MILLIS ? write.weight() : 0;
        isSteady |= write.ageMillis() > LONGEST_BURST_MILLIS;
      }
    }
    // A quarter of the rate that it would take leaves room for the luck of the sample.
    return isSteady && 4 * lately * width >= wave.keys * LATELY_MILLIS;
  }

  private static long keysIn(List<Due> dues) {
    return Math.round(dues.stream().mapToDouble(Due::keys).sum());
  }

  private static List<Due> between(List<Due> sorted, long fromMillis, long toMillis) {
    return sorted.subList(countBefore(sorted, fromMillis), countBefore(sorted, toMillis));
  }

  /// The order never says equal, so the search ends ahead of all that are due at that time.
  private static int countBefore(List<Due> sorted, long millis) {
    Comparator<Due> ahead = (due, sought) -> due.inMillis < sought.inMillis ? -1 : 1;
    return -1 - Collections.binarySearch(sorted, new Due("", millis, 0), ahead);
  }
}
