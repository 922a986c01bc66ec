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

  /// The result is built in blocks that stay in the processor's first cache. They are arrays, since
  /// the compiler seldom vectorises a loop over native memory.
  private static final int BLOCK_WORDS = 256;

  /// Writes `bytes` of the result at `target`, which is none of the sources.
  ///
  /// @param sources the address and then the length of each
  public void apply(LongList sources, long target, int bytes) {
    long[] block = new long[Math.min(BLOCK_WORDS, Math.ceilDiv(bytes, Long.BYTES))];
    long[] operand = new long[block.length];
    for (long offset = 0; offset < bytes; offset += (long) block.length * Long.BYTES) {
      load(block, sources.get(0) + offset, sources.get(1) - offset);
      if (this == NOT) {
        invert(block);
      }
      for (int i = 2; i < sources.size(); i += 2) {
        load(operand, sources.get(i) + offset, sources.get(i + 1) - offset);
        combine(block, operand);
      }
      store(
          block, target + offset, (int) Math.min(bytes - offset, (long) block.length * Long.BYTES));
    }
  }

  private void combine(long[] block, long[] operand) {
    switch (this) {
      case AND -> and(block, operand);
      case OR -> or(block, operand);
      case XOR -> xor(block, operand);
      case NOT -> throw new IllegalArgumentException("NOT takes one source");
    }
  }

  private static void invert(long[] block) {
    for (int i = 0; i < block.length; i++) {
      block[i] = ~block[i];
    }
  }

  private static void and(long[] block, long[] operand) {
    for (int i = 0; i < block.length; i++) {
      block[i] &= operand[i];
    }
  }

  private static void or(long[] block, long[] operand) {
    for (int i = 0; i < block.length; i++) {
      block[i] |= operand[i];
    }
  }

  private static void xor(long[] block, long[] operand) {
    for (int i = 0; i < block.length; i++) {
      block[i] ^= operand[i];
    }
  }

  /// @param bytes those left in the source, which may have ended earlier
  private static void load(long[] block, long source, long bytes) {
    if (bytes <= 0) {
      Arrays.fill(block, 0);
      return;
    }
    int words = (int) Math.min(block.length, bytes / Long.BYTES);
    Memory.getLongs(source, block, words);
    if (words < block.length) {
      block[words] =
          Memory.getPartialLong(source + (long) words * Long.BYTES, (int) bytes % Long.BYTES);
      Arrays.fill(block, words + 1, block.length, 0);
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
