package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Whether `maxmemory` bounds the process when values change size, which strands an allocator's
/// pages, and whether the memory goes back to the system.
final class MemoryLimit implements Scenario {
  private static final String PEAK = "Peak while value sizes shift three times";
  private static final long LIMIT_MEGABYTES = 512;
  private static final long LEAST_LIMIT_MEGABYTES = 16;
  private static final double FIXED_MEGABYTES = 128;
  private static final List<Integer> VALUE_BYTES = List.of(100, 1000, 10_000, 300);

  private record Outcome(double peakMegabytes, double flushedMegabytes) {}

  @Override
  public String title() {
    return "Resident memory under maxmemory";
  }

  @Override
  public void run(Bench bench) {
    Duration patience = bench.effort().patience();
    long limit = Math.max(LEAST_LIMIT_MEGABYTES, bench.effort().scaled(LIMIT_MEGABYTES));
    String peak = PEAK + ", at " + limit + " MB";
    String flushed = patience.toSeconds() + " s after FLUSHALL";
    if (!bench.wants(peak) && !bench.wants(flushed)) {
      return;
    }
    Samples<Outcome> samples =
        bench.alone(
            1,
            Map.of("maxmemory", limit + "mb", "maxmemory-policy", "allkeys-lru"),
            server -> shiftAndFlush(server, limit << 20, patience));
    var bound = new Target.Absolute(1.05 * limit + FIXED_MEGABYTES);
    var fixed = new Target.Absolute(FIXED_MEGABYTES);
    bench.report().add(samples.figure(peak, Unit.MEGABYTES, bound, Outcome::peakMegabytes));
    bench.report().add(samples.figure(flushed, Unit.MEGABYTES, fixed, Outcome::flushedMegabytes));
  }

  /// Each size writes as much as the cache holds, while the same tenth of the earlier keys is
  /// touched again and again, and so stays behind on its pages.
  private static Outcome shiftAndFlush(Server server, long limitBytes, Duration patience) {
    int steps = 10;
    var survivors = new ArrayList<Load>();
    for (int bytes : VALUE_BYTES) {
      long keysPerStep = limitBytes / bytes / steps;
      Load writes = Load.of("SET " + bytes + ":%k %v").valueBytes(bytes).keys(keysPerStep);
      for (int step = 0; step < steps; step++) {
        server.fill(writes.firstKey(step * keysPerStep).forEachKey().pipeline(64));
        survivors.forEach(server::fill);
      }
      survivors.add(
          Load.of("TOUCH " + bytes + ":%k")
              .keys(steps * keysPerStep)
              .pipeline(64)
              .times(keysPerStep));
    }
    Standard.requireEvictions(server);
    double peak = server.peakResidentBytes() / Standard.MEGABYTE;
    server.call("FLUSHALL");
    Machine.sleep(patience);
    return new Outcome(peak, server.residentBytes() / Standard.MEGABYTE);
  }
}
