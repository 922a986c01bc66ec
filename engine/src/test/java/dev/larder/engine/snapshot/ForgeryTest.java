package dev.larder.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.rdb.RdbException;
import dev.larder.resp.Reply;
import dev.larder.resp.Words;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/// Damages payloads and files at random. Checked mode catches any stray access, and closing the
/// engine any fault or leak. `-Drounds=N` tries more.
class ForgeryTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 150);
  private static final int[] EDGES = {0, 1, 0x3F, 0x40, 0x7F, 0x80, 0x81, 0xC3, 0xF0, 0xFE, 0xFF};

  private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));

  @Test
  void aForgedPayloadIsRefusedOrMakesASoundValue() throws IOException {
    try (var larder = new TestEngine();
        var client = new TestClient(larder.engine)) {
      larder.settings.zsetMaxListpackEntries = 6;
      larder.settings.rdbCompression = false;
      List<String> payloads = Forgeries.recordedPayloads();
      Samples.all(12).forEach(larder::run);
      for (Reply key : client.run("KEYS *").asList()) {
        payloads.add(client.call(List.of("DUMP", key.asText())).asText());
      }
      long usedBytes = larder.usedBytes();
      int accepted = 0;
      for (int i = 0; i < ROUNDS * payloads.size(); i++) {
        String forged =
            Forgeries.sealed(damaged(payloads.get(i % payloads.size()).getBytes(ISO_8859_1)));
        if (!client.call(List.of("RESTORE", "k", "0", forged, "REPLACE")).isError()) {
          accepted++;
          assertThat(larder.usedBytes() - usedBytes).isLessThan(1 << 20);
          String again = client.run("DUMP k").asText();
          assertThat(client.call(List.of("RESTORE", "copy", "0", again, "REPLACE")))
              .as(Words.quote(forged))
              .hasToString("+OK");
          Forgeries.USES.forEach(client::run);
        }
      }
      assertThat(accepted).isBetween(ROUNDS, ROUNDS * payloads.size() / 2);
    }
  }

  @Test
  void aDamagedFileIsRefused() {
    byte[] file;
    try (var larder = new TestEngine()) {
      Samples.all(12).forEach(larder::run);
      file = MemorySnapshot.of(larder);
    }
    for (int i = 0; i < ROUNDS; i++) {
      byte[] damaged = damaged(file);
      if (Arrays.mismatch(file, damaged) > "REDIS0012".length()) {
        assertThatThrownBy(() -> MemorySnapshot.load(damaged, RdbLoader.Mode.ALL_KEYS, _ -> {}))
            .isInstanceOf(RdbException.class)
            .hasNoSuppressedExceptions();
      }
    }
  }

  /// Leaves the last ten bytes, which hold the version and the checksum.
  private byte[] damaged(byte[] original) {
    int body = original.length - 10;
    if (random.nextInt(8) == 0) {
      int from = random.nextInt(body);
      int to = Math.min(body, from + 1 + random.nextInt(12));
      byte[] cut = Arrays.copyOf(original, original.length - (to - from));
      System.arraycopy(original, to, cut, from, original.length - to);
      return cut;
    }
    byte[] bytes = original.clone();
    do {
      int at = random.nextInt(body);
      bytes[at] =
          (byte)
              switch (random.nextInt(3)) {
                case 0 -> EDGES[random.nextInt(EDGES.length)];
                case 1 -> bytes[at] + random.nextInt(-2, 3);
                default -> bytes[at] ^ 1 << random.nextInt(8);
              };
    } while (random.nextInt(3) == 0);
    return bytes;
  }
}
