package dev.larder.engine.bitmap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BitmapsTest {
  @Test
  void bitmapsBehaveAsBitSets() {
    var random = new SplittableRandom(4);
    BitSet[] models = {new BitSet(), new BitSet(), new BitSet()};
    try (var larder = new TestEngine()) {
      for (int step = 0; step < 500; step++) {
        int key = random.nextInt(models.length);
        BitSet model = models[key];
        int bit = random.nextInt(1 << random.nextInt(1, 18));
        int width = random.nextInt(1, 64);
        long value = random.nextLong() >>> (Long.SIZE - width);
        long old = 0;
        for (int i = 0; i < width; i++) {
          old = old << 1 | (model.get(bit + i) ? 1 : 0);
          model.set(bit + i, (value >>> (width - 1 - i) & 1) == 1);
        }
        assertThat(larder.run("BITFIELD %d SET u%d %d %d".formatted(key, width, bit, value)))
            .isEqualTo("*[:" + old + "]");

        int first = random.nextInt(bit + 1);
        BitSet range = model.get(first, bit + 1);
        String ends = " " + first + " " + bit + " BIT";
        assertThat(larder.reply("BITCOUNT " + key + ends).asLong()).isEqualTo(range.cardinality());
        assertThat(larder.reply("BITPOS " + key + " 1" + ends).asLong())
            .isEqualTo(range.isEmpty() ? -1 : first + range.nextSetBit(0));

        if (step % 10 == 0) {
          int other = random.nextInt(models.length);
          String operation = List.of("AND", "OR", "XOR").get(random.nextInt(3));
          switch (operation) {
            case "AND" -> model.and(models[other]);
            case "OR" -> model.or(models[other]);
            default -> model.xor(models[other]);
          }
          larder.run("BITOP %s %d %d %d".formatted(operation, key, key, other));
          larder.engine.compactor().purge();
          larder.settle();
        }
      }
    }
  }
}
