package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Each write must evict one of the few keys that have a deadline. A false `OOM` ends the run, as
/// any error does, and a scan of the keyspace would show in the rate.
final class FewDeadlines implements Scenario {
  private static final int KEYS_PER_DEADLINE = 1000;
  private static final int VALUE_BYTES = 1024;

  /// For the one client's buffers, which the peers count.
  private static final long SLACK_BYTES = 128 << 10;

  @Override
  public String title() {
    return "Evicting when one key in a thousand has a deadline";
  }

  @Override
  public void run(Bench bench) {
    List<String> policies =
        Stream.of("volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl")
            .filter(policy -> bench.wants(name(policy)))
            .toList();
    if (policies.isEmpty()) {
      return;
    }
    Load writes = Standard.SET_FRESH.valueBytes(VALUE_BYTES).connections(1).pipeline(16);
    try (Lineup lineup = bench.lineup(Map.of())) {
      lineup.each(server -> fillToLimit(server, bench.effort().scaled(Standard.KEYS)));
      for (String policy : policies) {
        lineup.each(server -> server.call("CONFIG", "SET", "maxmemory-policy", policy));
        Samples<LoadResult> samples = lineup.time(writes);
        lineup.each(Standard::requireEvictions);
        bench
            .report()
            .add(
                samples.figure(
                    name(policy),
                    Unit.REQUESTS_PER_SECOND,
                    new Target.None(),
                    LoadResult::requestsPerSecond));
      }
    }
  }

  private static String name(String policy) {
    return "SET with no false OOM, " + policy;
  }

  private static void fillToLimit(Server server, long keys) {
    server.fill(Load.of("SET lasting:%k %v").keys(keys).forEachKey());
    server.fill(
        Standard.SET
            .valueBytes(VALUE_BYTES)
            .keys(Math.ceilDiv(keys, KEYS_PER_DEADLINE))
            .forEachKey());
    server.call("CONFIG", "SET", "maxmemory", "" + (server.info("used_memory") + SLACK_BYTES));
  }
}
