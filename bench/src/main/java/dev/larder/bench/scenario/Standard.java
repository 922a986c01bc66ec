package dev.larder.bench.scenario;

import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Server;

/// The data of most scenarios: keys of 16 bytes, with values of 64 and a distant deadline.
final class Standard {
  static final long KEYS = 1_000_000;
  static final int KEY_AND_VALUE_BYTES = 16 + 64;
  static final double MEGABYTE = 1 << 20;

  static final Load GET = Load.of("GET key:%k").expectingValues();
  static final Load SET = Load.of("SET key:%k %v EX 36000");

  /// Writes a key that was never there before.
  static final Load SET_FRESH = Load.of("SET new:%n %v EX 36000");

  private Standard() {}

  static void fill(Server server, long keys) {
    server.fill(SET.keys(keys).forEachKey());
  }

  static void requireEvictions(Server server) {
    server.require(server.info("evicted_keys") > 0, "evicted nothing, so the cache was not full");
  }
}
