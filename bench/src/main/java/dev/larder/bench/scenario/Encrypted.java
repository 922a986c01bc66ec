package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/// Throughput over TLS, with the version and the suite that each server picks by default.
final class Encrypted implements Scenario {
  @Override
  public String title() {
    return "TLS: 16-byte keys, 64-byte values, 50 connections";
  }

  @Override
  public void run(Bench bench) {
    var rows = new LinkedHashMap<String, Load>();
    rows.put("GET over TLS, unpipelined", Standard.GET);
    rows.put("GET over TLS, pipeline 16", Standard.GET.pipeline(16));
    rows.put("SET over TLS, unpipelined", Standard.SET);
    rows.put("SET over TLS, pipeline 16", Standard.SET.pipeline(16));
    rows.keySet().removeIf(name -> !bench.wants(name));
    if (rows.isEmpty()) {
      return;
    }
    long keys = bench.effort().scaled(Standard.KEYS);
    try (Lineup lineup = bench.lineup(settings(bench))) {
      lineup.each(server -> Standard.fill(server, keys));
      rows.forEach(
          (name, load) ->
              bench.report().add(bench.rate(name, 1, lineup.time(load.keys(keys).overTls()))));
    }
  }

  static Map<String, String> settings(Bench bench) {
    Path files =
        bench.machine().checkout().resolve("server/src/test/resources/tls").toAbsolutePath();
    return Map.of(
        "tls-cert-file", files.resolve("ec.crt").toString(),
        "tls-key-file", files.resolve("ec.key").toString(),
        "tls-auth-clients", "no");
  }
}
