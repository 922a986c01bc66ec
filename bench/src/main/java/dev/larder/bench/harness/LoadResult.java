package dev.larder.bench.harness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What one run of a [Load] measured. Latencies are those of a whole pipeline.
///
/// @param loadBusy the share of its core that the load generator used
public record LoadResult(
    long requests,
    double requestsPerSecond,
    double serverNanosPerRequest,
    double loadBusy,
    double p99Millis,
    double longestMillis) {

  static LoadResult parse(String json) {
    return new LoadResult(
        (long) field(json, "ops"),
        field(json, "ops_per_s"),
        field(json, "server_ns_per_op"),
        field(json, "client_busy"),
        field(json, "p99_us") / 1000,
        field(json, "max_us") / 1000);
  }

  private static double field(String json, String name) {
    Matcher field = Pattern.compile('"' + name + "\": ([0-9.]+)").matcher(json);
    if (!field.find()) {
      throw new BenchFailure("No " + name + " in the load's result: " + json);
    }
    return Double.parseDouble(field.group(1));
  }
}
