package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;

/// The longest that one client waits while the server has a great deal of upkeep to do.
final class Stalls implements Scenario {
  private static final long DUE_KEYS = 2_000_000;
  private static final long GROWN_KEYS = 20_000_000;
  private static final Target NO_STALL = new Target.Absolute(10);

  private record Outcome(double longestMillis, double keysLeft) {}

  @Override
  public String title() {
    return "Longest wait for a reply";
  }

  @Override
  public void run(Bench bench) {
    Effort effort = bench.effort();
    Report report = bench.report();

    long due = effort.scaled(DUE_KEYS);
    String expiring = String.format(Locale.ROOT, "%,d keys due at once", due);
    if (bench.wants(expiring)) {
      Samples<Outcome> samples =
          bench.alone(
              effort.rounds(), Map.of(), server -> expireAtOnce(server, due, effort.patience()));
      report.add(samples.figure(expiring, Unit.MILLISECONDS, NO_STALL, Outcome::longestMillis));
      String left = "Of those, left after " + effort.patience().toSeconds() + " s";
      report.add(samples.figure(left, Unit.KEYS, new Target.None(), Outcome::keysLeft));
    }

    long grown = effort.scaled(GROWN_KEYS);
    String growing = String.format(Locale.ROOT, "Growing to %,d keys", grown);
    if (bench.wants(growing)) {
      Load fill = Standard.SET.valueBytes(8).keys(grown).forEachKey().pipeline(64);
      Samples<LoadResult> samples =
          bench.alone(effort.rounds(), Map.of(), server -> server.fill(fill));
      report.add(samples.figure(growing, Unit.MILLISECONDS, NO_STALL, LoadResult::longestMillis));
    }
  }

  private static Outcome expireAtOnce(Server server, long keys, Duration patience) {
    // Setting the deadlines takes about as long as the fill did, and must end before they fall due.
    Instant start = Instant.now();
    Standard.fill(server, keys);
    Duration fillTime = Duration.between(start, Instant.now());
    Instant deadline = Instant.now().plus(fillTime.multipliedBy(2)).plusSeconds(1);
    server.fill(Load.of("PEXPIREAT key:%k " + deadline.toEpochMilli()).keys(keys).forEachKey());
    server.require(server.keyCount() == keys, "lacks keys before their deadline");

    Load probe = Load.of("GET absent").connections(1);
    LoadResult result = server.run(probe, Duration.between(Instant.now(), deadline.plus(patience)));
    return new Outcome(result.longestMillis(), (double) server.keyCount());
  }
}
