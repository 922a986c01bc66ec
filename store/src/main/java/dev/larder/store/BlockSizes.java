package dev.larder.store;

import java.util.Arrays;

/// The sizes in which slabs serve blocks: steps of 8 bytes at first, then about 16 to a doubling.
///
/// A request for a multiple of 64 bytes gets a block that is aligned to a cache line.
final class BlockSizes {
  static final int LARGEST = 16 << 10;

  private static final int STEP = 8;
  private static final int CACHE_LINE = 64;
  private static final int[] SIZES = sizes();
  private static final byte[] CLASS_BY_STEPS = classBySteps();

  static final int COUNT = SIZES.length;

  private BlockSizes() {}

  static int classFor(long bytes) {
    return CLASS_BY_STEPS[(int) (bytes + STEP - 1) >>> 3];
  }

  static int bytesOf(int sizeClass) {
    return SIZES[sizeClass];
  }

  private static int[] sizes() {
    int[] sizes = new int[Byte.MAX_VALUE + 1];
    int count = 0;
    for (int size = STEP;
        size <= LARGEST;
        size += Math.max(STEP, Integer.highestOneBit(size) / 16)) {
      // Widen a big block over the slab's unusable tail.
      int widened = size <= 1024 ? size : Slab.BYTES / (Slab.BYTES / size) & -CACHE_LINE;
      if (count == 0 || widened > sizes[count - 1]) {
        sizes[count++] = widened;
      }
    }
    return Arrays.copyOf(sizes, count);
  }

  private static byte[] classBySteps() {
    byte[] classes = new byte[LARGEST / STEP + 1];
    for (int steps = 1; steps < classes.length; steps++) {
      byte below = classes[steps - 1];
      classes[steps] = (byte) (SIZES[below] >= steps * STEP ? below : below + 1);
    }
    return classes;
  }
}
