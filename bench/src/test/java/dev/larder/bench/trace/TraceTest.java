package dev.larder.bench.trace;

import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LRU;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class TraceTest {
  @TempDir Path folder;

  @Test
  void theModelsAndTheEngineMissAsTheTextbookSays() {
    var trace =
        new Trace("pages", Arrays.stream("7 0 1 2 0 3 0 4 2 3 0 3 2 1 2 0 1 7 0 1".split(" ")));
    assertThat(Models.optimum(trace, 3)).isEqualTo(100.0 * 9 / 20);
    assertThat(Models.exactLru(trace, 3)).isEqualTo(100.0 * 12 / 20);
    assertThat(Replay.missPercent(trace, 3, ALLKEYS_LRU, 1)).isEqualTo(100.0 * 12 / 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.txt", "shop.gz", "shop.txt.xz"})
  void aFileReadsTheSameHoweverItWasSaved(String name) throws IOException {
    Path file = folder.resolve(name);
    try (OutputStream raw = Files.newOutputStream(file);
        OutputStream out =
            name.endsWith(".xz")
                ? new XZOutputStream(raw, new LZMA2Options(0))
                : name.endsWith(".gz") ? new GZIPOutputStream(raw) : raw) {
      out.write("\uFEFFa\r\nuser:7 \r\n\r\n a\nuser:7".getBytes(UTF_8));
    }
    Trace trace = Trace.read(file);
    assertThat(trace.name()).isEqualTo("shop");
    assertThat(IntStream.range(0, trace.length()).map(trace::key)).containsExactly(0, 1, 0, 1);
  }

  @Test
  void anEmptyOrMissingFileIsNamed() throws IOException {
    Path empty = Files.writeString(folder.resolve("empty.txt"), "\n");
    assertThatThrownBy(() -> Trace.read(empty)).hasMessageContaining("empty.txt has no keys");
    assertThatThrownBy(() -> Trace.read(folder.resolve("gone.txt")))
        .hasMessageContaining("gone.txt cannot be read");
  }
}
