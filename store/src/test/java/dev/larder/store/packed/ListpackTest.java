package dev.larder.store.packed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.NativeBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListpackTest {
  private final NativeBuffer block = new NativeBuffer();
  private final NativeBuffer argument = new NativeBuffer();
  private final NativeBuffer digits = new NativeBuffer();

  ListpackTest() {
    Listpack.create(block.extend(Listpack.EMPTY_BYTES));
    digits.extend(Decimal.MAX_LENGTH);
  }

  @AfterEach
  void close() {
    block.close();
    argument.close();
    digits.close();
  }

  @Test
  void writesTheBytesThatRedisDumps() {
    for (String text : "7,-1,4096,-32769,8388608,2147483648,ab,01,".split(",", -1)) {
      append(text);
    }
    assertThat(hex())
        .isEqualTo(
            "2f00000009000701dfff02f1001003f2ff7fff04f30000800005f400000080000000000982616203823031038001ff");
  }

  @ParameterizedTest
  @CsvSource({"16377, 787ffeff", "16378, 7800ffffff", "16379, 78018080ff"})
  void widensTheTrailerWhereRedisDoes(int length, String ending) {
    append("x".repeat(length));
    assertThat(hex()).endsWith(ending);
    assertHolds(List.of("x".repeat(length)));
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void behavesLikeAList(long seed) {
    var random = new SplittableRandom(seed);
    var model = new ArrayList<String>();
    for (int step = 0; step < 1_000; step++) {
      String text = randomText(random);
      block.extend(text.length() + Element.MAX_OVERHEAD_BYTES);
      long pack = block.address();
      int index = random.nextInt(model.size() + 1);
      long at = Listpack.seek(pack, index);
      int action = random.nextInt(6);
      if (index == model.size() || action < 3) {
        Listpack.insert(pack, at, bytes(text));
        model.add(index, text);
      } else if (action < 5) {
        Listpack.replace(pack, at, bytes(text));
        model.set(index, text);
      } else {
        int count = random.nextInt(Math.min(8, model.size() - index) + 1);
        Listpack.delete(pack, at, count);
        model.subList(index, index + count).clear();
      }
      block.truncate(Listpack.bytes(pack));
      assertHolds(model);
      assertFinds(model, text, 1 + random.nextInt(3));
    }
  }

  @Test
  void countsMoreElementsThanTheHeaderCan() {
    for (int i = 0; i < 65_540; i++) {
      append("1");
    }
    long pack = block.address();
    assertThat(Listpack.count(pack)).isEqualTo(65_540);
    Listpack.delete(pack, Listpack.first(pack), 10);
    assertThat(Listpack.count(pack)).isEqualTo(65_530);
  }

  @Test
  void aDamagedPackIsRefusedOrSafeToWalk() {
    var random = new SplittableRandom(4);
    for (String text : List.of("a", "5", "-300", "x".repeat(200), "9999999999", "", "1x")) {
      append(text);
    }
    byte[] sound = block.bytes().toArray();
    int refused = 0;
    for (int round = 0; round < 5_000; round++) {
      byte[] damaged = sound.clone();
      damaged[Math.floorMod(random.nextInt(-24, 20), damaged.length)] = (byte) random.nextInt();
      block.close();
      long pack = block.append(damaged).address();
      if (Listpack.isValid(pack, damaged.length)) {
        assertHolds(readForwards());
      } else {
        refused++;
      }
    }
    assertThat(refused).isBetween(2_000, 4_999);
  }

  private void assertHolds(List<String> model) {
    long pack = block.address();
    assertThat(Listpack.isValid(pack, block.size())).isTrue();
    assertThat(Listpack.count(pack)).isEqualTo(model.size());
    assertThat(readForwards()).isEqualTo(model);
    long at = Listpack.end(pack);
    for (String text : model.reversed()) {
      at = Element.previous(at);
      assertThat(Element.matches(at, bytes(text))).isTrue();
    }
    assertThat(at).isEqualTo(Listpack.first(pack));
  }

  private void assertFinds(List<String> model, String text, int stride) {
    long pack = block.address();
    int index = 0;
    while (index < model.size() && !model.get(index).equals(text)) {
      index += stride;
    }
    assertThat(Listpack.find(pack, Listpack.first(pack), bytes(text), stride))
        .isEqualTo(index < model.size() ? Listpack.seek(pack, index) : Listpack.NONE);
  }

  private List<String> readForwards() {
    long pack = block.address();
    var texts = new ArrayList<String>();
    for (long at = Listpack.first(pack); at < Listpack.end(pack); at = Element.next(at)) {
      texts.add(Element.read(at, new Bytes(), digits.address()).text());
    }
    return texts;
  }

  private static String randomText(SplittableRandom random) {
    int[] lengths = {0, 1, 63, 64, 125, 126, 4095, 4096};
    return switch (random.nextInt(4)) {
      case 0 -> Long.toString((1L << random.nextInt(64)) - random.nextInt(2));
      case 1 -> Long.toString(-(1L << random.nextInt(64)) - random.nextInt(2));
      case 2 -> "0" + random.nextInt(20);
      default -> "z".repeat(lengths[random.nextInt(lengths.length)]);
    };
  }

  private void append(String text) {
    block.extend(Element.bytesFor(bytes(text)));
    Listpack.insert(block.address(), Listpack.end(block.address()), bytes(text));
  }

  private Bytes bytes(String text) {
    return argument.clear().append(text.getBytes(ISO_8859_1)).bytes();
  }

  private String hex() {
    return HexFormat.of().formatHex(block.bytes().toArray());
  }
}
