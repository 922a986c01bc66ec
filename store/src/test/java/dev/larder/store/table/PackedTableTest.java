package dev.larder.store.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedTableTest {
  private final SplittableRandom chance = new SplittableRandom(7);
  private final Allocator allocator = new Allocator();
  private final Hasher hasher = new Hasher(chance);
  private final NativeBuffer roots = new NativeBuffer();
  private final NativeBuffer keyBuffer = new NativeBuffer();
  private final NativeBuffer valueBuffer = new NativeBuffer();
  private final long root = roots.append(new byte[2 * PackedTable.ROOT_BYTES]).address();
  private final long otherRoot = root + PackedTable.ROOT_BYTES;
  private final PackedTable table = view(root);
  private final PackedTable other = view(otherRoot);

  @AfterEach
  void close() {
    table.walker().releaseAll();
    other.walker().releaseAll();
    roots.close();
    keyBuffer.close();
    valueBuffer.close();
    allocator.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void behavesLikeAMapThroughCompactionAndRefusals(long seed) {
    var random = new SplittableRandom(seed);
    var model = new HashMap<String, String>();
    long cursor = TableWalker.START;
    int refusals = 0;
    for (int step = 0; step < 30_000; step++) {
      int number = random.nextInt(2_000);
      String key = number == 0 ? "" : "k".repeat(number % 50 == 0 ? 300 : number % 9) + number;
      boolean growing = step / 7_500 % 2 == 0;
      allocator.refuseBeyond(step % 5 == 0 ? allocator.usedBytes() + step % 700 : Long.MAX_VALUE);
      if (random.nextInt(100) < (growing ? 85 : 2)) {
        String value = String.valueOf(step % 10).repeat(random.nextInt(1 << random.nextInt(9)));
        try {
          assertThat(table.put(key(key), value(value))).isEqualTo(model.put(key, value) == null);
        } catch (MemoryRefusedException e) {
          refusals++;
        }
      } else {
        assertThat(table.remove(key(key))).isEqualTo(model.remove(key) != null);
      }
      allocator.refuseBeyond(Long.MAX_VALUE);
      long pair = table.find(key(key));
      assertThat(pair == PackedTable.ABSENT ? null : Pair.value(pair, new Bytes()).text())
          .isEqualTo(model.get(key));
      if (step % 100 == 0) {
        allocator.startCompaction();
        cursor = table.walker().relocate(cursor);
        allocator.finishCompaction();
      }
      if (step % 1_500 == 0) {
        assertThat(contents(table)).isEqualTo(model);
        assertThat(table.size()).isEqualTo(model.size());
        assertThat(table.ownedBytes()).isEqualTo(allocator.usedBytes());
      }
    }
    assertThat(refusals).isPositive();
  }

  @Test
  void compactionEmptiesSparseSlabs() {
    for (int i = 0; i < 4_000; i++) {
      (i % 8 == 0 ? table : other).put(key("k" + i), value("v".repeat(1_000)));
    }
    other.walker().releaseAll();
    Map<String, String> before = contents(table);
    for (int pass = 0; pass < 6; pass++) {
      allocator.startCompaction();
      long cursor = TableWalker.START;
      do {
        cursor = table.walker().relocate(cursor);
      } while (cursor != TableWalker.START);
      allocator.finishCompaction();
    }
    assertThat(allocator.reclaimableBytes()).isLessThan(512 << 10);
    assertThat(contents(table)).isEqualTo(before);
  }

  @Test
  void aScanMeetsEveryKeyThatStaysWhileTheTableGrowsAndShrinks() {
    fill("stays", 500);
    var seen = new HashSet<String>();
    long cursor = TableWalker.START;
    int step = 0;
    do {
      var pairs = new LongList();
      cursor = table.walker().scan(cursor, 10, pairs);
      keys(pairs).stream().filter(key -> key.startsWith("stays")).forEach(seen::add);
      if (step++ % 2 == 0) {
        fill("goes", 1_500);
      } else {
        IntStream.range(0, 1_500).forEach(i -> table.remove(key("goes" + i)));
      }
    } while (cursor != TableWalker.START);
    assertThat(seen).hasSize(500);
  }

  @Test
  void staysSmallWhenFilledOrEmptiedInScanOrder() {
    fill("member", 20_000);
    assertThat(table.ownedBytes() / 20_000.0).isLessThan("member12345".length() + 7);
    var pairs = new LongList();
    table.walker().scan(TableWalker.START, Long.MAX_VALUE, pairs);
    List<String> keys = keys(pairs);
    keys.subList(0, 100).forEach(key -> other.put(key(key), value("")));
    assertThat(other.ownedBytes()).isLessThan(2_500);
    keys.subList(0, 19_997).forEach(key -> table.remove(key(key)));
    assertThat(table.ownedBytes()).isLessThan(300);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 300})
  void drawsEveryPairAboutEqually(int size) {
    fill("k", size);
    var pairs = new LongList();
    for (int i = 0; i < 400 * size; i++) {
      pairs.add(table.walker().randomPair(chance));
    }
    assertThat(keys(pairs).stream().collect(Collectors.groupingBy(k -> k, Collectors.counting())))
        .hasSize(size)
        .allSatisfy((_, draws) -> assertThat(draws).isBetween(320L, 480L));
  }

  @Test
  void aCopyIsWholeOrLeavesNothingBehind() {
    for (int i = 0; i < 200; i++) {
      table.put(key("k" + i), value("v".repeat(i)));
    }
    Map<String, String> original = contents(table);
    long used = allocator.usedBytes();
    for (long spare = 0; ; spare += 199) {
      allocator.refuseBeyond(used + spare);
      Memory.copy(root, otherRoot, PackedTable.ROOT_BYTES);
      try {
        other.walker().duplicate(root);
        break;
      } catch (MemoryRefusedException e) {
        assertThat(allocator.usedBytes()).isEqualTo(used);
      }
    }
    table.walker().releaseAll();
    assertThat(contents(other)).isEqualTo(original);
    assertThat(other.ownedBytes()).isEqualTo(allocator.usedBytes());
  }

  private void fill(String prefix, int count) {
    IntStream.range(0, count).forEach(i -> table.put(key(prefix + i), value("")));
  }

  private static List<String> keys(LongList pairs) {
    return IntStream.range(0, pairs.size())
        .mapToObj(i -> Pair.key(pairs.get(i), new Bytes()).text())
        .toList();
  }

  private static Map<String, String> contents(PackedTable table) {
    var pairs = new LongList();
    table.walker().scan(TableWalker.START, Long.MAX_VALUE, pairs);
    return IntStream.range(0, pairs.size())
        .mapToObj(pairs::get)
        .collect(
            Collectors.toMap(
                pair -> Pair.key(pair, new Bytes()).text(),
                pair -> Pair.value(pair, new Bytes()).text()));
  }

  private PackedTable view(long at) {
    return new PackedTable(allocator, hasher, chance::nextLong).moveTo(at);
  }

  private Bytes key(String text) {
    return keyBuffer.clear().append(text.getBytes(ISO_8859_1)).bytes();
  }

  private Bytes value(String text) {
    return valueBuffer.clear().append(text.getBytes(ISO_8859_1)).bytes();
  }
}
