package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/// The longest that a client waits while Larder gets rid of one huge collection, in each way.
final class HugeValues implements Scenario {
  private static final long ELEMENTS = 10_000_000;
  private static final double LONGEST_WAIT_MILLIS = 10;
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(50);

  /// @param fill adds an element to the key `huge`
  /// @param ways that only this kind has, each applied to a copy in database 1
  private record Kind(String name, List<String> setUp, String fill, List<String> ways) {
    Kind(String name, String fill) {
      this(name, List.of(), fill, List.of());
    }
  }

  private static final List<String> COMMON_WAYS =
      List.of("DEL huge", "PEXPIRE huge 1", "FLUSHDB ASYNC");

  private static final List<Kind> KINDS =
      List.of(
          new Kind("hash", "HSET huge field:%m %m"),
          new Kind("set", "SADD huge member:%m"),
          new Kind("sorted set", "ZADD huge %m member:%m"),
          new Kind("list", "RPUSH huge element:%m"),
          new Kind(
              "stream, all pending",
              List.of("XGROUP CREATE huge group 0 MKSTREAM"),
              "XADD huge %m field %m; XREADGROUP GROUP group consumer STREAMS huge >",
              List.of("XGROUP DESTROY huge group")));

  @Override
  public String title() {
    return "Longest wait while a huge collection goes";
  }

  @Override
  public void run(Bench bench) {
    long elements = bench.effort().scaled(ELEMENTS);
    for (Kind kind : KINDS) {
      String name = String.format(Locale.ROOT, "%s of %,d: ", kind.name, elements);
      if (!bench.wants(name)) {
        continue;
      }
      try (Server server = bench.startCold(bench.larder(), Map.of())) {
        kind.setUp.forEach(request -> server.call(request.split(" ")));
        server.fill(Load.of(kind.fill).keys(1).members(elements).forEachMember());
        for (String way : Stream.concat(kind.ways.stream(), COMMON_WAYS.stream()).toList()) {
          server.call("COPY", "huge", "huge", "DB", "1", "REPLACE");
          report(bench, name + "`" + way + "`", longestMillis(server, way));
        }
        // The key that was written last stays until another write needs its room.
        server.call("MOVE", "huge", "1");
        server.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "maxmemory", "1mb");
        report(bench, name + "evicted", longestMillis(server, "SET other value"));
      }
    }
  }

  /// Of a request in database 1, and of the pings that follow until its memory has been freed.
  private static double longestMillis(Server server, String request) {
    long before = server.info("used_memory");
    try (var client = new RespClient(server.port())) {
      client.call("SELECT", "1");
      long longest = nanosFor(server, client, request.split(" "));
      do {
        for (long end = System.nanoTime() + BETWEEN_CHECKS.toNanos(); System.nanoTime() < end; ) {
          longest = Math.max(longest, nanosFor(server, client, "PING"));
        }
      } while (server.info("lazyfree_pending_objects") > 0);
      server.require(server.info("used_memory") < 0.9 * before, "freed little after " + request);
      return longest / 1e6;
    }
  }

  private static long nanosFor(Server server, RespClient client, String... words) {
    long start = System.nanoTime();
    boolean failed = client.call(words).isError();
    long nanos = System.nanoTime() - start;
    server.require(!failed, "refused " + words[0]);
    return nanos;
  }

  private static void report(Bench bench, String name, double millis) {
    bench.report().add(Figure.alone(name, Unit.MILLISECONDS, LONGEST_WAIT_MILLIS, millis));
  }
}
