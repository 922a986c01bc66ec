package dev.larder.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.settings.Access;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Reply;
import dev.larder.store.Hasher;
import dev.larder.store.Memory;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/// An engine with a manual clock and seeded chance.
///
/// Closing it checks what every test should: that no handler hit a bug, that no memory leaked, and
/// that its effect stream, replayed a day later into a second engine, gives the same data.
public final class TestEngine implements AutoCloseable {
  public final ManualClock clock = new ManualClock();
  public final EngineSettings settings = new EngineSettings();
  public final List<Throwable> faults = new ArrayList<>();
  public final Engine engine;

  private final List<TestClient> clients = new ArrayList<>();
  private final ByteArrayOutputStream effects = new ByteArrayOutputStream();
  private final TestClient client;

  public TestEngine() {
    this(42);
  }

  public TestEngine(long seed) {
    settings.debugAccess = Access.YES;
    engine = newEngine(settings, seed);
    engine
        .keyspace()
        .effects()
        .subscribe((address, bytes) -> effects.writeBytes(Memory.getBytes(address, (int) bytes)));
    client = connect();
  }

  public TestClient connect() {
    clients.add(new TestClient(engine));
    return clients.getLast();
  }

  /// Runs a command, and gives its reply as [Reply#toString] spells it.
  public String run(String line) {
    return reply(line).toString();
  }

  public Reply reply(String line) {
    return client.run(line);
  }

  public long usedBytes() {
    return engine.keyspace().allocator().usedBytes();
  }

  /// Moves the clock, and leaves what expires in memory.
  public void advance(long millis) {
    clock.advance(Duration.ofMillis(millis));
  }

  /// Does all the background work that is due.
  public void settle() {
    for (int slices = 0; engine.upkeep() == 0; slices++) {
      assertThat(slices).as("slices of upkeep").isLessThan(100_000);
    }
  }

  /// The effect stream so far, a line for each command.
  public List<String> effects() {
    return effectWords().stream().map(words -> String.join(" ", words)).toList();
  }

  @Override
  public void close() {
    Map<String, String> contents = Contents.of(engine);
    clients.forEach(TestClient::close);
    engine.close();
    advance(Duration.ofDays(1).toMillis());
    try (var replica = newEngine(new EngineSettings(), 1);
        var link = new TestClient(replica)) {
      link.session.replaying = true;
      for (List<String> effect : effectWords()) {
        Reply reply = link.call(effect);
        assertThat(replica.stats().errors())
            .as("errors in the replay of %s: %s", effect, reply)
            .isZero();
      }
      assertThat(Contents.of(replica)).as("the replayed effects").isEqualTo(contents);
    }
    assertThat(faults).isEmpty();
  }

  private Engine newEngine(EngineSettings engineSettings, long seed) {
    var random = new SplittableRandom(seed);
    return new Engine(
        engineSettings,
        new Environment(
            clock, () -> clock.millis() * 1_000_000, random, new Hasher(random), faults::add));
  }

  private List<List<String>> effectWords() {
    return TestClient.decode(effects.toByteArray()).stream()
        .map(effect -> effect.asList().stream().map(Reply::asText).toList())
        .toList();
  }
}
