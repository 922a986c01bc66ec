package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import java.util.List;
import java.util.Map;

/// `EVALSHA` of the kinds of script that applications send most.
final class Scripts implements Scenario {
  static final long KEYS = 100_000;
  static final double TARGET = 1.3;

  /// @param before a command that is sent ahead of each call, or nothing
  /// @param arguments the words after the script's digest
  private record Row(String name, String before, String arguments, String source) {}

  private static final List<Row> ROWS =
      List.of(
          new Row(
              "A lock, taken by SET and released by a script",
              "SET lock:%k owner:%K NX PX 30000; ",
              "1 lock:%K owner:%K",
              """
              if redis.call('GET', KEYS[1]) == ARGV[1] then
                return redis.call('DEL', KEYS[1])
              end
              return 0
              """),
          new Row(
              "A rate limiter with a fixed window",
              "",
              "1 window:%k 60000 100",
              """
              local count = redis.call('INCR', KEYS[1])
              if count == 1 then
                redis.call('PEXPIRE', KEYS[1], ARGV[1])
              end
              return count <= tonumber(ARGV[2]) and 1 or 0
              """),
          new Row(
              "A rate limiter with a token bucket",
              "",
              "1 bucket:%k 100 10 %r",
              """
              local capacity, rate, now = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
              local state = redis.call('HMGET', KEYS[1], 'tokens', 'at')
              local elapsed = math.max(0, now - (tonumber(state[2]) or now))
              local tokens = math.min(capacity, (tonumber(state[1]) or capacity) + elapsed * rate)
              local allowed = tokens >= 1 and 1 or 0
              redis.call('HSET', KEYS[1], 'tokens', tokens - allowed, 'at', now)
              redis.call('PEXPIRE', KEYS[1], 60000)
              return {allowed, tokens - allowed}
              """),
          new Row(
              "A job, from JSON to MessagePack",
              "",
              "1 job:%k {\"id\":%r,\"name\":\"resize\",\"sizes\":[64,128,512],\"data\":\"%n\"}",
              """
              local job = cjson.decode(ARGV[1])
              job.attempts = 1
              redis.call('SET', KEYS[1], cmsgpack.pack(job))
              return cjson.encode(job)
              """));

  @Override
  public String title() {
    return "Scripts: 50 connections, pipeline 16";
  }

  @Override
  public void run(Bench bench) {
    List<Row> rows = ROWS.stream().filter(row -> bench.wants(row.name())).toList();
    if (rows.isEmpty()) {
      return;
    }
    try (Lineup lineup = bench.lineup(Map.of())) {
      for (Row row : rows) {
        String digest =
            lineup
                .ask(server -> server.call("SCRIPT", "LOAD", row.source()).asText())
                .get(bench.larder());
        Load load = Load.of(row.before() + "EVALSHA " + digest + " " + row.arguments());
        bench
            .report()
            .add(
                bench.rate(
                    row.name(),
                    TARGET,
                    lineup.time(load.keys(bench.effort().scaled(KEYS)).pipeline(16))));
      }
    }
  }
}
