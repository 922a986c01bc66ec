package dev.larder.bench.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Server;
import dev.larder.resp.Reply;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/// Redisson's own scripts. Redisson is too slow to saturate a server from one core, so it runs each
/// operation once, and the load generator repeats the requests that the slow log saw.
final class RedissonScripts implements Scenario {
  private static final String KEY = "<key>";
  private static final String VALUE = "<value>";

  private record Row(String name, Consumer<RedissonClient> operation) {}

  private static final Row PUT =
      new Row(
          "Redisson's RMapCache: put with a TTL",
          redisson -> redisson.getMapCache("map").fastPut(KEY, VALUE, 10, HOURS));

  private static final List<Row> ROWS =
      List.of(
          new Row("Redisson's lock, taken and released", RedissonScripts::lockAndUnlock),
          PUT,
          new Row("Redisson's RMapCache: get", redisson -> redisson.getMapCache("map").get(KEY)));

  @Override
  public String title() {
    return "Redisson's scripts: 50 connections, pipeline 16";
  }

  @Override
  public void run(Bench bench) {
    List<Row> rows = ROWS.stream().filter(row -> bench.wants(row.name())).toList();
    if (rows.isEmpty()) {
      return;
    }
    long keys = bench.effort().scaled(Scripts.KEYS);
    try (Lineup lineup = bench.lineup(Map.of())) {
      lineup.each(server -> server.fill(record(PUT, server).keys(keys).forEachKey()));
      for (Row row : rows) {
        Load load = requireNonNull(lineup.ask(server -> record(row, server)).get(bench.larder()));
        bench
            .report()
            .add(bench.rate(row.name(), Scripts.TARGET, lineup.time(load.keys(keys).pipeline(16))));
      }
    }
  }

  private static void lockAndUnlock(RedissonClient redisson) {
    RLock lock = redisson.getLock(KEY);
    lock.lockAsync(1, HOURS).toCompletableFuture().join();
    lock.unlock();
  }

  /// It also leaves the scripts loaded.
  private static Load record(Row row, Server server) {
    var config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(1);
    config.setUseScriptCache(true);
    config
        .useSingleServer()
        .setAddress("redis://127.0.0.1:" + server.port())
        .setConnectionMinimumIdleSize(1)
        .setConnectionPoolSize(1);
    RedissonClient redisson = Redisson.create(config);
    try {
      row.operation().accept(redisson);
      // On its one connection, a read comes after whatever Redisson sends without waiting.
      redisson.getBucket(KEY).isExists();
      server.call("SLOWLOG", "RESET");
      server.call("CONFIG", "SET", "slowlog-log-slower-than", "0");
      row.operation().accept(redisson);
      redisson.getBucket(KEY).isExists();
      server.call("CONFIG", "SET", "slowlog-log-slower-than", "10000");
    } finally {
      redisson.shutdown();
    }
    String script =
        server.call("SLOWLOG", "GET", "-1").asList().reversed().stream()
            .map(entry -> entry.asList().get(3).asList().stream().map(Reply::asText).toList())
            // The scripts spell their own commands in lower case.
            .filter(words -> List.of("EVALSHA", "DEL").contains(words.getFirst()))
            .map(words -> String.join(" ", words))
            .collect(Collectors.joining("; "));
    server.require(script.contains("EVALSHA"), "logged no script of Redisson's");
    return Load.of(script.replaceFirst(KEY, "%k").replace(KEY, "%K").replace(VALUE, "%v"));
  }
}
