package dev.larder.engine.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.compat.Dialogue;
import dev.larder.resp.Reply;
import dev.larder.store.Allocator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FilterCommandsTest {
  @Test
  void bloomFilterGrowsUnlessToldNotTo() {
    Dialogue.verify(
        """
        BF.INSERT grows CAPACITY 2 EXPANSION 3 ITEMS ITEMS NOCREATE x x -> *[:1, :1, :1, :0]  RESP3 *[#t, #t, #t, #f]
        BF.INFO grows CAPACITY -> *[:8]  RESP3 %[+Capacity, :8]
        BF.CARD grows -> :3
        BF.MEXISTS grows NOCREATE y -> *[:1, :0]  RESP3 *[#t, #f]
        BF.RESERVE fixed 0.01 1 NONSCALING -> +OK
        BF.ADD fixed x -> :1  RESP3 #t
        BF.MADD fixed x y z -> *[:0, -ERR non scaling filter is full]  RESP3 *[#f, -ERR non scaling filter is full]
        BF.DEBUG fixed -> *["size:1", "bytes:8 bits:64 hashes:7 hashwidth:64 capacity:1 size:1 ratio:0.01"]
        BF.RESERVE strict 0.00005 1 NONSCALING -> +OK
        BF.DEBUG strict -> *["size:0", "bytes:8 bits:64 hashes:15 hashwidth:64 capacity:1 size:0 ratio:5e-05"]
        """);
  }

  @Test
  void cuckooFilterCountsAndRemoves() {
    Dialogue.verify(
        """
        CF.RESERVE k 2 BUCKETSIZE 1 EXPANSION 0 -> +OK
        CF.INSERT k ITEMS x x x -> *[:1, :1, :-1]  RESP3 *[#t, #t, #f]
        CF.ADD k x -> -Filter is full
        CF.INSERTNX k ITEMS x -> *[:0]
        CF.COUNT k x -> :2
        CF.DEL k x -> :1  RESP3 #t
        CF.COMPACT k -> +OK
        CF.DEBUG k -> "bktsize:1 buckets:2 items:1 deletes:0 filters:1 max_iterations:20 expansion:0"
        """);
  }

  @Test
  void bloomFilterAnswersAndDumps() {
    Dialogue.verify(
        """
        BF.EXISTS k x -> :0  RESP3 #f
        BF.SCANDUMP k 0 -> -ERR not found
        BF.LOADCHUNK k 1 junk -> -ERR received bad data
        BF.RESERVE k 0.01 1 NONSCALING -> +OK
        BF.SCANDUMP k one -> -ERR Second argument must be numeric
        BF.LOADCHUNK k 9 12345678 -> +OK
        BF.LOADCHUNK k 10 12345678 -> -ERR received bad data
        BF.SCANDUMP k 1 -> *[:9, "12345678"]
        BF.SCANDUMP k 9 -> *[:0, ""]
        BF.ADD other x -> :1  RESP3 #t
        BF.EXISTS other x -> :1  RESP3 #t
        """);
  }

  @Test
  void cuckooFilterAnswersAndDumps() {
    Dialogue.verify(
        """
        CF.INFO k -> -ERR not found
        CF.ADDNX k x -> :1  RESP3 #t
        CF.ADDNX k x -> :0  RESP3 #f
        CF.EXISTS k x -> :1  RESP3 #t
        CF.MEXISTS k y x -> *[:0, :1]  RESP3 *[#f, #t]
        CF.LOADCHUNK small 1 junk -> -Invalid header
        CF.RESERVE small 4 -> +OK
        CF.LOADCHUNK small 5 abcd -> +OK
        CF.LOADCHUNK small 6 abcd -> -Couldn't load chunk!
        CF.SCANDUMP small 1 -> *[:5, "abcd"]
        CF.SCANDUMP small 5 -> *[:0, $nil]
        """);
  }

  @Test
  @Timeout(20)
  void aHeaderWithTheMostLayersLoadsInLinearTime() {
    var header = ByteBuffer.allocate(38).order(ByteOrder.LITTLE_ENDIAN);
    header
        .putLong(0)
        .putLong(1)
        .putLong(0)
        .putLong(0xFFFF)
        .putChar((char) 1)
        .putChar((char) 1)
        .putChar((char) 1);
    try (var larder = new TestEngine()) {
      long before = larder.usedBytes();
      larder
          .connect()
          .call(List.of("CF.LOADCHUNK", "k", "1", new String(header.array(), ISO_8859_1)));
      assertThat(larder.run("CF.DEBUG k")).contains("filters:65535");
      assertThat(larder.reply("CF.INFO k").asList().get(1).asLong())
          .isBetween(larder.usedBytes() - before - 4096, larder.usedBytes());
      larder.run("DEL k");
    }
  }

  @Test
  void absurdSizesAreRefused() {
    try (var larder = new TestEngine()) {
      String refusal = "-ERR Insufficient memory to create filter";
      assertThat(larder.run("BF.RESERVE k 1e-300 1073741824")).isEqualTo(refusal);
      assertThat(larder.run("BF.RESERVE k 4.9e-324 1")).isEqualTo(refusal);
      larder.settings.maxMemoryBytes = 1 << 20;
      assertThat(larder.run("CF.RESERVE k 2000000")).isEqualTo(refusal);
      assertThat(larder.run("EXISTS k")).isEqualTo(":0");

      larder.run("CF.RESERVE k 128 EXPANSION 32768");
      assertThat(larder.run("CF.INSERT k ITEMS x x x x x x"))
          .isEqualTo("-ERR Insufficient memory to expand filter");
      assertThat(larder.run("CF.COUNT k x")).isEqualTo(":4");
    }
  }

  @Test
  void replayDoesNotDependOnTheSettings() {
    try (var larder = new TestEngine()) {
      larder.settings.filters.bloomCapacity = 7;
      larder.settings.filters.cuckooBucketSlots = 1;
      larder.run("BF.ADD b x");
      larder.run("CF.INSERT c CAPACITY 2 ITEMS x");
      assertThat(larder.effects())
          .containsSubsequence(
              "BF.RESERVE b 0.01 7 EXPANSION 2",
              "BF.ADD b x",
              "CF.RESERVE c 2 BUCKETSIZE 1 MAXITERATIONS 20 EXPANSION 1");
    }
  }

  @Test
  void filtersForgetNothingThroughCopiesDumpsCompactionAndRefusedMemory() {
    for (String kind : List.of("BF", "CF")) {
      var random = new SplittableRandom(1);
      try (var larder = new TestEngine()) {
        Allocator allocator = larder.engine.keyspace().allocator();
        TestClient client = larder.connect();
        var held = new ArrayList<String>();
        larder.run(kind.equals("BF") ? "BF.RESERVE k 0.01 10" : "CF.RESERVE k 16 EXPANSION 2");
        for (int step = 1; step <= 900; step++) {
          String item = "item" + random.nextInt(100_000);
          allocator.refuseBeyond(random.nextBoolean() ? larder.usedBytes() : Long.MAX_VALUE);
          if (kind.equals("CF") && !held.isEmpty() && random.nextInt(3) == 0) {
            assertThat(larder.run("CF.DEL k " + held.remove(random.nextInt(held.size()))))
                .isEqualTo(":1");
          } else if (!larder.reply(kind + ".ADD k " + item).isError()) {
            held.add(item);
          }
          allocator.refuseBeyond(Long.MAX_VALUE);
          if (step % 300 == 0) {
            compactAfterCopies(larder);
            load(client, kind, dump(client, kind));
            larder.run("RENAME loaded k");
            assertThat(larder.reply(kind + ".MEXISTS k " + String.join(" ", held)).asList())
                .allMatch(reply -> reply.asLong() == 1);
          }
        }
      }
    }
  }

  @Test
  void forgedDumpsGiveErrorsOrWorkingFilters() {
    var random = new SplittableRandom(2);
    for (String kind : List.of("BF", "CF")) {
      try (var larder = new TestEngine()) {
        larder.settings.maxMemoryBytes = 200_000;
        TestClient client = larder.connect();
        larder.run(kind + ".INSERT k CAPACITY 4 ITEMS a b c d e f g h i");
        int refused = 0;
        for (int round = 0; round < 200; round++) {
          List<String> dump = dump(client, kind);
          int at = random.nextBoolean() ? 1 : random.nextInt(dump.size());
          dump.set(at, at % 2 == 0 ? "" + random.nextInt(-9, 99) : forge(dump.get(at), random));
          refused += load(client, kind, dump) ? 0 : 1;
          for (String use :
              List.of("INSERT loaded NOCREATE ITEMS p q r s t", "INFO loaded", "DEBUG loaded")) {
            larder.run(kind + "." + use);
          }
          larder.run("CF.DEL loaded a");
          larder.run("DEL loaded");
        }
        assertThat(refused).isBetween(40, 180);
        assertThat(larder.faults).isEmpty();
      }
    }
  }

  /// Leaves the filter among freed copies of itself, from where the compactor moves it.
  private static void compactAfterCopies(TestEngine larder) {
    IntStream.range(0, 200).forEach(i -> larder.run("COPY k copy" + i));
    larder.run("RENAME copy199 k");
    IntStream.range(10, 199).forEach(i -> larder.run("DEL copy" + i));
    larder.engine.compactor().purge();
    larder.settle();
  }

  private static String forge(String bytes, SplittableRandom random) {
    var forged = new StringBuilder(bytes);
    forged.setCharAt(random.nextInt(bytes.length()), (char) random.nextInt(256));
    return random.nextInt(10) == 0 ? forged.substring(1) : forged.toString();
  }

  /// Each iterator, and then its chunk.
  private static List<String> dump(TestClient client, String kind) {
    var dump = new ArrayList<String>();
    List<Reply> part = client.run(kind + ".SCANDUMP k 0").asList();
    while (part.getFirst().asLong() != 0) {
      part.forEach(reply -> dump.add(reply.asText()));
      part = client.run(kind + ".SCANDUMP k " + part.getFirst().asLong()).asList();
    }
    return dump;
  }

  private static boolean load(TestClient client, String kind, List<String> dump) {
    boolean loaded = true;
    for (int i = 0; i < dump.size(); i += 2) {
      loaded &=
          !client
              .call(List.of(kind + ".LOADCHUNK", "loaded", dump.get(i), dump.get(i + 1)))
              .isError();
    }
    return loaded;
  }
}
