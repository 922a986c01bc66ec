package dev.larder.store.bits;

import dev.larder.store.LongList;
import dev.larder.store.Memory;
import java.util.Arrays;

/// A way to make one bitmap of others. A source counts as extended with zeros.
public enum BitOperation {
  AND,
  OR,
  XOR,
  /// Takes one source.
  NOT;

  /// The result is built in blocks that stay in the processor's first cache.
  private static final int BLOCK_WORDS = 1024;

  /// Writes `bytes` of the result at `target`, which is none of the sources.
  ///
  /// @param sources the address and then the length of each
  public void apply(LongList sources, long target, int bytes) {
    long[] block = new long[Math.min(BLOCK_WORDS, Math.ceilDiv(bytes, Long.BYTES))];
    for (long offset = 0; offset < bytes; offset += (long) block.length * Long.BYTES) {
      Arrays.fill(block, this == AND || this == NOT ? -1 : 0);
      for (int i = 0; i < sources.size(); i += 2) {
        combine(block, sources.get(i) + offset, Math.max(0, sources.get(i + 1) - offset));
      }
      store(
          block, target + offset, (int) Math.min(bytes - offset, (long) block.length * Long.BYTES));
    }
  }

  private void combine(long[] block, long source, long bytes) {
    int words = (int) Math.min(block.length, bytes / Long.BYTES);
    switch (this) {
      case AND -> and(block, source, words);
      case OR -> or(block, source, words);
      case XOR, NOT -> xor(block, source, words);
    }
    if (words < block.length) {
      long tail =
          Memory.getPartialLong(source + (long) words * Long.BYTES, (int) bytes % Long.BYTES);
      switch (this) {
        case AND -> {
          block[words] &= tail;
          Arrays.fill(block, words + 1, block.length, 0);
        }
        case OR -> block[words] |= tail;
        case XOR, NOT -> block[words] ^= tail;
      }
    }
  }

  private static void and(long[] block, long source, int words) {
    for (int i = 0; i < words; i++) {
      block[i] &= Memory.getLong(source + (long) i * Long.BYTES);
    }
  }

  private static void or(long[] block, long source, int words) {
    for (int i = 0; i < words; i++) {
      block[i] |= Memory.getLong(source + (long) i * Long.BYTES);
    }
  }

  private static void xor(long[] block, long source, int words) {
    for (int i = 0; i < words; i++) {
      block[i] ^= Memory.getLong(source + (long) i * Long.BYTES);
    }
  }

  private static void store(long[] block, long target, int bytes) {
    int words = bytes / Long.BYTES;
    Memory.putLongs(target, block, words);
    for (int at = words * Long.BYTES; at < bytes; at++) {
      Memory.putByte(target + at, (int) (block[words] >>> (at % Long.BYTES * Byte.SIZE)));
    }
  }
}
