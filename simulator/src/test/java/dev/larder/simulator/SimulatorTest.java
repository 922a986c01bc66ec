package dev.larder.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.settings.EvictionPolicy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class SimulatorTest {
  @TempDir Path folder;

  @Test
  void theModelsAndLarderHitAsTheTextbookSays() throws Exception {
    Trace trace =
        Trace.of("pages", Stream.of("7 0 1 2 0 3 0 4 2 3 0 3 2 1 2 0 1 7 0 1".split(" ")));
    var comparison = Comparison.of(trace, List.of(3, 6), List.of(EvictionPolicy.ALLKEYS_LRU));
    assertThat(comparison.table())
        .isEqualTo(
            """
            Hit ratio of 20 requests for 6 keys

                Entries  Exact LRU  allkeys-lru  Optimum
                      3      40.0%        40.0%    55.0%
                      6      70.0%        70.0%    70.0%\
            """);
    var svg = new ByteArrayInputStream(Chart.of(comparison).getBytes(UTF_8));
    var chart = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg);
    assertThat(chart.getElementsByTagName("polyline").getLength()).isEqualTo(3);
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
      out.write("\uFEFF\r\nCache Key\r\na\r\nuser:7 \r\n\r\n \"a\"\nuser:7".getBytes(UTF_8));
    }
    Trace trace = TraceFile.read(file);
    assertThat(trace.name()).isEqualTo("shop");
    assertThat(trace.requests()).containsExactly(0, 1, 0, 1);
  }

  @Test
  void aFirstWordIsAHeaderOnlyIfNoKeyIsLikeIt() throws IOException {
    assertThat(read("sku\n17\n4\n17\n").requests()).containsExactly(0, 1, 0);
    assertThat(read("home\npage:1\nhome\n").requests()).containsExactly(0, 1, 0);
    assertThat(read("home\npage:1\nabout\n").requests()).containsExactly(0, 1, 2);
    assertThat(read("key\nhome\npage:1\n").requests()).containsExactly(0, 1);
  }

  @Test
  void monitorOutputGivesTheKeysThatAreRead() throws IOException {
    Trace trace =
        read(
            """
            OK
            1700000000.000001 [0 127.0.0.1:5000] "GET" "a b"
            1700000000.000002 [0 127.0.0.1:5000] "SET" "a b" "value"
            1700000000.000003 [0 [::1]:5001] "mget" "\\xff" "a b"
            1700000000.000004 [1 lua] "hget" "a b" "field"
            1700000000.000005 [0 unix:/run/r.sock] "PING"
            """);
    assertThat(trace.requests()).containsExactly(0, 1, 0, 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\n\nb,12\n",
        "a\nb\nGET c\n",
        "a\nb\n\"c\n",
        "a\nb\nc\0\n",
        "OK\n1.5 [0 lua] \"GET\" \"a\"\nb\n",
        "OK\n1.5 [0 lua] \"GET\" \"a\"\n1.6 [0 lua] \"GET\" \"a"
      })
  void anyOtherLineIsRefusedByItsNumber(String text) {
    assertThatThrownBy(() -> read(text)).hasMessageContaining("trace.txt, line 3: ");
  }

  @Test
  void anEmptyMissingOrCutFileIsNamed() throws IOException {
    assertThatThrownBy(() -> read("\n")).hasMessageContaining("trace.txt reads no key");
    assertThatThrownBy(() -> TraceFile.read(folder.resolve("gone.txt")))
        .hasMessageContainingAll("Cannot read ", "gone.txt (");
    Path cut = Files.write(folder.resolve("cut.gz"), new byte[] {0x1f, (byte) 0x8b, 8});
    assertThatThrownBy(() -> TraceFile.read(cut)).hasMessageEndingWith("cut.gz is cut short");
  }

  private Trace read(String text) throws IOException {
    return TraceFile.read(Files.writeString(folder.resolve("trace.txt"), text));
  }
}
