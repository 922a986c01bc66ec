package dev.larder.engine.insight;

import static dev.larder.engine.insight.Finding.count;
import static dev.larder.engine.insight.Finding.percent;
import static dev.larder.engine.insight.Finding.time;

import dev.larder.engine.insight.Finding.Severity;
import dev.larder.engine.insight.RecentUses.Sample;
import dev.larder.engine.insight.Traffic.Counts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// What is wrong with the way that keys are used.
final class KeyFindings {
  private static final int FEWEST_USES = 200;
  private static final int FEWEST_SAMPLES = 20;

  /// Of all reads, so that a server under load is not called ill for a trickle.
  private static final double LEAST_SHARE = 0.02;

  private static final double STORM_UNFILLED_SHARE = 0.2;
  private static final double STORM_MISS_RATIO = 0.9;
  private static final double HOT_SHARE = 0.2;
  private static final int HOT_USES_PER_SECOND = 100;
  private static final long SOON_MILLIS = 60_000;
  private static final long LATEST_MILLIS = 3000;

  private KeyFindings() {}

  /// The latest seconds show a trouble that has just begun, and the whole window one that is faint.
  static Stream<Finding> of(
      List<Sample> uses, List<KeySample.Member> due, Predicate<String> isVisible) {
    List<Sample> latestUses = uses.stream().filter(use -> use.ageMillis() < LATEST_MILLIS).toList();
    List<Finding> latest = in(Traffic.of(latestUses, isVisible)).toList();
    List<String> subjects = latest.stream().map(Finding::subject).toList();
    return Stream.of(
            latest.stream(),
            in(Traffic.of(uses, isVisible)).filter(faint -> !subjects.contains(faint.subject())),
            Forecast.of(due, uses, isVisible).waves().stream().map(KeyFindings::wave))
        .flatMap(Function.identity());
  }

  private static Stream<Finding> in(Traffic traffic) {
    return Stream.concat(
        traffic.missed().stream().flatMap(missed -> storm(missed, traffic).stream()),
        traffic.hotKeys().stream().flatMap(key -> hot(key, traffic).stream()));
  }

  /// Misses that are followed by writes are how a cache fills, unless there is little else.
  private static Optional<Finding> storm(Traffic.Missed missed, Traffic traffic) {
    Counts counts = missed.counts();
    if (!isNotable(counts.misses(), counts, traffic)) {
      return Optional.empty();
    }
    double chance = 4 * (double) counts.uses() / Math.sqrt(counts.samples());
    boolean unfilled =
        (double) (counts.misses() - counts.writes())
            > Math.max(STORM_UNFILLED_SHARE * (double) counts.reads(), chance);
    double missRatio = (double) counts.misses() / (double) counts.reads();
    if (!unfilled && missRatio < STORM_MISS_RATIO) {
      return Optional.empty();
    }
    Traffic.Client client = missed.clients().getFirst();
    String pattern = Prefixes.label(missed.prefix());
    return Optional.of(
        new Finding(
            Severity.CRITICAL,
            "miss-storm",
            pattern,
            0,
            "A miss storm on %s: %s misses a second, %s of its reads. %s come from %s."
                .formatted(
                    pattern,
                    count((double) counts.misses() / traffic.seconds()),
                    percent(missRatio),
                    percent((double) client.misses() / (double) counts.misses()),
                    client.host() + (client.name().isEmpty() ? "" : " (" + client.name() + ")")),
            unfilled
                ? "Few of these keys are then stored, so they go on missing. Cache their absence,"
                    + " check ids against a Bloom filter, or block the client."
                : "The keys are stored but not read again. Unless the cache is warming up, keep"
                    + " this scan away from it, or block the client."));
  }

  private static Optional<Finding> hot(Traffic.HotKey key, Traffic traffic) {
    Counts counts = key.counts();
    double usesPerSecond = (double) counts.uses() / traffic.seconds();
    if (!isNotable(counts.uses(), counts, traffic)
        || usesPerSecond < HOT_USES_PER_SECOND
        || 2 * counts.misses() > counts.uses()) {
      return Optional.empty();
    }
    String rate = count(usesPerSecond);
    // A key that is written all the time is not waiting for anyone to load it.
    boolean mostlyRead = counts.reads() > 10 * counts.writes();
    if (mostlyRead && key.millisLeft() >= 0 && key.millisLeft() <= SOON_MILLIS) {
      return Optional.of(
          new Finding(
              Severity.CRITICAL,
              "hot-key-expiring",
              key.key(),
              key.database(),
              "The hot key %s expires in %s, and is read %s times a second."
                  .formatted(key.key(), time(key.millisLeft()), rate),
              "Its readers will all miss at once. Extend its lifetime, refresh it ahead of time, or"
                  + " let only one of them load it."));
    }
    double share = (double) counts.uses() / (double) traffic.total().uses();
    if (share < HOT_SHARE) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Severity.WARNING,
            "hot-key",
            key.key(),
            key.database(),
            "The hot key %s takes %s of all traffic: %s uses a second."
                .formatted(key.key(), percent(share), rate),
            mostlyRead
                ? "Keep a copy in each client, with CLIENT TRACKING or the library's local tier."
                : "Combine its writes in the clients, or spread them over several keys."));
  }

  private static Finding wave(Forecast.Wave wave) {
    String pattern = Prefixes.label(wave.prefix());
    return new Finding(
        wave.inMillis() <= SOON_MILLIS ? Severity.CRITICAL : Severity.WARNING,
        "expiry-wave",
        pattern,
        0,
        "A wave of expiry on %s: about %s keys go within %s of each other, in %s."
            .formatted(
                pattern,
                count((double) wave.keys()),
                time(wave.lastingMillis()),
                time(wave.inMillis())),
        "The database will have to load them all again at once. Vary their lifetimes by a random"
            + " tenth or more.");
  }

  private static boolean isNotable(long uses, Counts among, Traffic traffic) {
    return uses >= FEWEST_USES
        && among.samples() >= FEWEST_SAMPLES
        && (double) uses >= LEAST_SHARE * (double) traffic.total().reads();
  }
}
