package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.ManualClock;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Hasher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayFuzzTest {
  private static final Path SAMPLE =
      Path.of("src/test/resources/logs/0.1/appendonly.aof.2.incr.aof");
  private static final String INCR = "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n";
  private static final String TRANSACTION =
      "*1\r\n$5\r\nMULTI\r\n" + INCR + INCR + "*1\r\n$4\r\nEXEC\r\n";
  private static final String[] SPLICES = {
    "*",
    "$",
    "#",
    "-",
    "9",
    "99999999",
    "\r\n",
    "\0",
    "*1\r\n$5\r\nMULTI\r\n",
    "*1\r\n$4\r\nEXEC\r\n"
  };

  @TempDir Path folder;
  private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
  private final AtomicReference<Throwable> fault = new AtomicReference<>();
  private final Engine engine =
      new Engine(
          new EngineSettings(),
          new Environment(
              new ManualClock(), () -> 0, random.split(), new Hasher(random), fault::set));

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aLogCutAnywhereGivesItsWholeTransactions() throws IOException {
    String log = TRANSACTION.repeat(2);
    for (int bytes = 0; bytes <= log.length(); bytes++) {
      assertWholeTransactions(log.substring(0, bytes));
    }
  }

  @Test
  void transactionsStraddleTheWindow() throws IOException {
    assertWholeTransactions(TRANSACTION.repeat(10_000) + TRANSACTION.substring(0, 40));
    try (Replay replay = replay(TRANSACTION.replace(INCR, INCR.repeat(20_000)))) {
      while (replay.loadSome()) {}
      assertThat(replay.commands()).isEqualTo(40_000);
    }
  }

  @Test
  void aDamagedLogLoadsOrIsRefusedWithAnOffset() throws IOException {
    String sample = Files.readString(SAMPLE, ISO_8859_1);
    int refused = 0;
    for (int round = 0; round < Integer.getInteger("rounds", 200); round++) {
      try (Replay replay = replay(damaged(sample))) {
        while (replay.loadSome()) {}
      } catch (IOException e) {
        assertThat(e).hasMessageContaining(": at byte ");
        refused++;
      }
      assertThat(fault.get()).as("round " + round).isNull();
      engine.clear();
    }
    assertThat(refused).isPositive();
  }

  private void assertWholeTransactions(String log) throws IOException {
    int whole = log.length() / TRANSACTION.length();
    try (Replay replay = replay(log)) {
      while (replay.loadSome()) {}
      assertThat(replay.position()).isEqualTo((long) whole * TRANSACTION.length());
      assertThat(replay.commands()).isEqualTo(2L * whole);
    }
  }

  private String damaged(String sample) {
    var log = new StringBuilder(sample);
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      int at = random.nextInt(log.length());
      switch (random.nextInt(4)) {
        case 0 -> log.insert(at, SPLICES[random.nextInt(SPLICES.length)]);
        case 1 -> log.delete(at, at + random.nextInt(40));
        default -> log.setCharAt(at, (char) (log.charAt(at) ^ 1 << random.nextInt(8)));
      }
    }
    return log.toString();
  }

  private Replay replay(String log) throws IOException {
    return new Replay(engine, Files.writeString(folder.resolve("log"), log, ISO_8859_1), 0, true);
  }
}
