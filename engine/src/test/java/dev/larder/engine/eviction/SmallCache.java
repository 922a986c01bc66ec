package dev.larder.engine.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.resp.Reply;
import java.util.List;
import java.util.stream.IntStream;

/// An engine under an eviction policy, with the steps that tests of one share.
final class SmallCache implements AutoCloseable {
  static final String VALUE = "v".repeat(100);
  static final String OK = "+OK";
  static final String OOM = "-OOM command not allowed when used memory > 'maxmemory'.";

  final TestEngine larder = new TestEngine();

  SmallCache(EvictionPolicy policy) {
    use(policy);
  }

  void use(EvictionPolicy policy) {
    larder.settings.evictionPolicy = policy;
    larder.engine.settingsChanged();
  }

  void limitTo(long bytes) {
    larder.settings.maxMemoryBytes = bytes;
    larder.engine.settingsChanged();
  }

  /// Makes the memory now in use the limit.
  void freezeLimit() {
    limitTo(Long.MAX_VALUE);
    larder.settle();
    limitTo(larder.usedBytes());
  }

  String run(String line) {
    return larder.run(line);
  }

  /// Writes the keys from `prefix` 0 on, each of which must be accepted.
  void fill(String prefix, int keys, String options) {
    for (int i = 0; i < keys; i++) {
      assertThat(run("SET " + prefix + i + " " + VALUE + " " + options)).isEqualTo(OK);
    }
  }

  List<String> keys(String pattern) {
    return larder.reply("KEYS " + pattern).asList().stream().map(Reply::asText).toList();
  }

  long evicted() {
    return larder.engine.keyspace().stats().evicted();
  }

  /// Reads a key and stores it on a miss, in a cache with `room` for so many keys. Tells whether it
  /// was a hit.
  boolean request(int key, int room) {
    larder.settings.maxMemoryBytes = Long.MAX_VALUE;
    if (larder.reply("TOUCH " + key).asLong() == 1) {
      return true;
    }
    larder.reply("SET " + key + " v EX 1000");
    if (larder.engine.keyspace().size() > room) {
      larder.settings.maxMemoryBytes = larder.usedBytes() - 1;
      larder.reply("PING");
    }
    return false;
  }

  double missPercent(int[] trace, int room) {
    return 100.0 * IntStream.of(trace).filter(key -> !request(key, room)).count() / trace.length;
  }

  @Override
  public void close() {
    larder.close();
  }
}
