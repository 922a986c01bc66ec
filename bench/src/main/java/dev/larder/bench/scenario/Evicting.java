package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Throughput at `maxmemory`, with more keys in use than any contender can hold.
final class Evicting implements Scenario {
  private static final long LIMIT_BYTES = 128 << 20;

  /// Leaves room for the clients' buffers, which the peers count.
  private static final long LEAST_LIMIT_BYTES = 16 << 20;

  private record Row(String name, Load load) {}

  @Override
  public String title() {
    return "A full cache that evicts, pipeline 16";
  }

  @Override
  public void run(Bench bench) {
    Load mixed = Load.of("GET key:%k", "SET key:%k %v EX 36000");
    for (String policy : List.of("allkeys-lru", "allkeys-lfu", "allkeys-adaptive")) {
      List<Row> rows =
          Stream.of(
                  new Row("Half GET, half SET, " + policy, mixed),
                  new Row("SET of fresh keys, " + policy, Standard.SET_FRESH))
              .filter(row -> bench.wants(row.name()))
              .toList();
      if (!rows.isEmpty()) {
        measure(bench, policy, rows);
      }
    }
  }

  /// The peers have no adaptive policy, so they face it with their LRU.
  private static String policyOf(Server server, Bench bench, String policy) {
    return server.contender().equals(bench.larder()) ? policy : policy.replace("adaptive", "lru");
  }

  private static void measure(Bench bench, String policy, List<Row> rows) {
    long limit = Math.max(LEAST_LIMIT_BYTES, bench.effort().scaled(LIMIT_BYTES));
    long tooMany = limit / Standard.KEY_AND_VALUE_BYTES;
    try (Lineup lineup = bench.lineup(Map.of("maxmemory", "" + limit))) {
      lineup.each(
          server ->
              server.call("CONFIG", "SET", "maxmemory-policy", policyOf(server, bench, policy)));
      lineup.each(server -> Standard.fill(server, tooMany));
      lineup.each(Standard::requireEvictions);
      for (Row row : rows) {
        Load load = row.load().keys(2 * tooMany).pipeline(16);
        bench.report().add(bench.rate(row.name(), 2, lineup.time(load)));
      }
    }
  }
}
