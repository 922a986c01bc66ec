package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Pub/sub, transactions, and plain commands while notifications or tracking are on.
final class Messaging implements Scenario {
  private record Row(String name, Load load, double target, String events) {
    Row(String name, Load load, double target) {
      this(name, load, target, "");
    }
  }

  private static final Load PUBLISH = Load.of("PUBLISH news %v");
  private static final Load GET_AND_SET = Load.of("GET key:%k", "SET key:%k %v").pipeline(16);
  private static final String TRACKING = "HELLO 3; CLIENT TRACKING ON";

  @Override
  public String title() {
    return "Messaging and transactions: 64-byte values, 50 connections";
  }

  @Override
  public void run(Bench bench) {
    List<Row> rows = rows().filter(row -> bench.wants(row.name())).toList();
    if (rows.isEmpty()) {
      return;
    }
    long keys = bench.effort().scaled(Standard.KEYS);
    try (Lineup lineup = bench.lineup(Map.of())) {
      lineup.each(server -> Standard.fill(server, keys));
      // Redis takes messages faster than it sends them, and would drop a subscriber that keeps up.
      lineup.each(
          server -> server.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 0 0 0"));
      for (Row row : rows) {
        lineup.each(server -> server.call("CONFIG", "SET", "notify-keyspace-events", row.events()));
        bench
            .report()
            .add(bench.rate(row.name(), row.target(), lineup.time(row.load().keys(keys))));
      }
    }
  }

  private static Stream<Row> rows() {
    Load toOne = PUBLISH.subscribers(1, "SUBSCRIBE news");
    Load toHundred = PUBLISH.subscribers(100, "SUBSCRIBE news");
    Load transaction = Load.of("MULTI; GET key:%k; SET key:%k %v; EXEC");
    Load notified = GET_AND_SET.subscribers(1, "PSUBSCRIBE __key*");
    return Stream.of(
        new Row("PUBLISH to 1, unpipelined", toOne, 1),
        new Row("PUBLISH to 1, pipeline 16", toOne.pipeline(16), 2),
        new Row("PUBLISH to 1, pipeline 64", toOne.pipeline(64), 2),
        new Row("PUBLISH to 100, unpipelined", toHundred, 1),
        new Row("PUBLISH to 100, pipeline 16", toHundred.pipeline(16), 2),
        new Row(
            "PUBLISH to a pattern, pipeline 16",
            PUBLISH.subscribers(1, "PSUBSCRIBE n*s").pipeline(16),
            2),
        new Row("MULTI, GET, SET, EXEC, pipeline 16", transaction.pipeline(16), 2),
        new Row("MULTI, GET, SET, EXEC, pipeline 64", transaction.pipeline(64), 2),
        new Row("GET and SET with notifications, pipeline 16", notified, 1, "KEA"),
        new Row("GET with tracking, pipeline 16", Standard.GET.greeting(TRACKING).pipeline(16), 1),
        new Row("GET and SET with tracking, pipeline 16", GET_AND_SET.greeting(TRACKING), 1),
        new Row(
            "GET and SET with BCAST tracking, pipeline 16",
            GET_AND_SET.greeting(TRACKING + " BCAST"),
            1));
  }
}
