package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/// What a key costs, and what the process costs before it has any.
final class Footprint implements Scenario {
  private static final String PER_KEY = "Per key with a TTL, beyond key and value";
  private static final String EMPTY = "Warm and empty";
  private static final long KEYS = 2_000_000;

  private record Outcome(double emptyMegabytes, double bytesPerKey) {}

  @Override
  public String title() {
    return "Resident memory";
  }

  @Override
  public void run(Bench bench) {
    if (bench.wants(PER_KEY) || bench.wants(EMPTY)) {
      long keys = bench.effort().scaled(KEYS);
      Samples<Outcome> samples = bench.alone(1, Map.of(), server -> measure(server, keys));
      Report report = bench.report();
      report.add(samples.figure(PER_KEY, Unit.BYTES, new Target.Ratio(0.5), Outcome::bytesPerKey));
      report.add(samples.figure(EMPTY, Unit.MEGABYTES, new Target.None(), Outcome::emptyMegabytes));
    }
  }

  /// The resident bytes that each key adds while their number doubles. That leaves out the
  /// process's fixed costs, and takes in one doubling of any table that grows so.
  static double residentBytesPerKey(Server server, long keys, List<Load> fills) {
    long[] resident = new long[2];
    for (int half = 0; half < resident.length; half++) {
      for (Load fill : fills) {
        server.fill(fill.keys(keys).firstKey(half * keys));
      }
      Machine.sleep(Duration.ofSeconds(1)); // The peers finish rehashing when idle.
      resident[half] = server.residentBytes();
    }
    return (double) (resident[1] - resident[0]) / keys;
  }

  private static Outcome measure(Server server, long keys) {
    double empty = server.residentBytes() / Standard.MEGABYTE;
    double perKey = residentBytesPerKey(server, keys, List.of(Standard.SET.forEachKey()));
    server.require(server.keyCount() == 2 * keys, "lost keys");
    return new Outcome(empty, perKey - Standard.KEY_AND_VALUE_BYTES);
  }
}
