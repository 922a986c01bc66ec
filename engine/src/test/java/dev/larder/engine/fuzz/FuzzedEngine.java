package dev.larder.engine.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.ManualClock;
import dev.larder.engine.TestClient;
import dev.larder.engine.settings.Access;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Reply;
import dev.larder.store.Hasher;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/// One engine for millions of inputs, so unlike a `TestEngine` it keeps nothing of them.
public final class FuzzedEngine implements AutoCloseable {
  private static final long MOST_BYTES = 8 << 20;

  public final Engine engine;
  public final TestClient client;
  private final List<Throwable> faults = new ArrayList<>();
  private final long emptyBytes;

  public FuzzedEngine() {
    var settings = new EngineSettings();
    settings.debugAccess = Access.YES;
    settings.scriptMemoryBytes = MOST_BYTES;
    settings.longestBulkBytes = MOST_BYTES;
    var random = new SplittableRandom(1);
    engine =
        new Engine(
            settings,
            new Environment(
                new ManualClock(), System::nanoTime, random, new Hasher(random), faults::add));
    engine.keyspace().allocator().refuseBeyond(MOST_BYTES);
    client = new TestClient(engine);
    emptyBytes = engine.keyspace().allocator().usedBytes();
  }

  public Reply call(String... words) {
    Reply reply = client.call(List.of(words));
    requireNoFault();
    return reply;
  }

  /// Empties the engine, and fails if a handler has hit a bug or memory has leaked.
  public void reset() {
    if (!engine.scripting().libraries().sources().isEmpty()) {
      call("FUNCTION", "FLUSH");
    }
    call("FLUSHALL", "SYNC");
    while (engine.upkeep() == 0) {}
    assertThat(engine.keyspace().allocator().usedBytes()).as("bytes in use").isEqualTo(emptyBytes);
  }

  @Override
  public void close() {
    client.close();
    engine.close();
  }

  private void requireNoFault() {
    if (!faults.isEmpty()) {
      throw new AssertionError("A handler hit a bug", faults.removeFirst());
    }
  }
}
