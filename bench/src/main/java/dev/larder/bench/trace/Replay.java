package dev.larder.bench.trace;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.Hasher;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.SplittableRandom;

/// Uses a real engine as an application would: `GET`, and after a miss `SET`.
///
/// To compare at equal entries, it keeps `maxmemory` out of reach until there is an entry too many,
/// and then puts it a byte under what is in use.
public final class Replay implements AutoCloseable {
  private final EngineSettings settings = new EngineSettings();
  private final MemoryLink link = new MemoryLink();
  private final Engine engine;
  private final Batch batch;
  private final Session session;

  private Replay(EvictionPolicy policy, long seed) {
    var random = new SplittableRandom(seed);
    settings.evictionPolicy = policy;
    settings.maxMemoryBytes = Long.MAX_VALUE;
    engine =
        new Engine(
            settings,
            new Environment(
                InstantSource.fixed(Instant.EPOCH),
                () -> 0,
                random,
                new Hasher(random),
                fault -> {
                  throw new IllegalStateException(fault);
                }));
    batch = engine.newBatch();
    session = engine.sessions().open(link);
  }

  /// The share of a trace's requests that miss, with room for so many entries.
  ///
  /// @param policy one of those that may evict any key
  /// @param seed decides the keys' hashes, and so the order in which they are sampled
  public static double missPercent(Trace trace, int entries, EvictionPolicy policy, long seed) {
    try (var replay = new Replay(policy, seed)) {
      return trace.missPercent(position -> replay.request("key:" + trace.key(position), entries));
    }
  }

  @Override
  public void close() {
    batch.close();
    engine.close();
    link.close();
  }

  private boolean request(String key, int entries) {
    Keyspace keyspace = engine.keyspace();
    long hits = keyspace.stats().hits();
    run("GET", key);
    if (keyspace.stats().hits() > hits) {
      return true;
    }
    run("SET", key, "value");
    while (keyspace.size() > entries) {
      settings.maxMemoryBytes = keyspace.allocator().usedBytes() - 1;
      run("PING");
    }
    settings.maxMemoryBytes = Long.MAX_VALUE;
    return false;
  }

  private void run(String... words) {
    batch.requests().add(List.of(words));
    batch.accept(session);
    engine.execute(batch);
    batch.clear();
    link.replies().clear();
  }
}
