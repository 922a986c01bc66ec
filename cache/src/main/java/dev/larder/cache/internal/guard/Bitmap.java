package dev.larder.cache.internal.guard;

import dev.larder.cache.internal.store.Reply;
import java.util.Optional;

/// A live bitmap, and the next one while that is being built. Bit 0 is the top bit of byte 0.
interface Bitmap {
  enum Verdict {
    ALL_SET,
    SOME_CLEAR,
    /// There is no bitmap with that stamp.
    UNBUILT
  }

  Reply<Verdict> test(long stamp, int[] offsets);

  /// Sets bits in the live bitmap and the next.
  Reply<Boolean> set(int[] offsets);

  /// Opens the next bitmap. Unless forced, it yields to another build or to a finished one.
  Optional<Build> begin(long stamp, boolean force);

  interface Build extends AutoCloseable {
    /// Merges the scanned bits with those set since the build began, and makes them live. Answers
    /// false if another build has taken over.
    boolean finish(byte[] scanned);

    @Override
    void close();
  }

  static void setBits(byte[] bitmap, int[] offsets) {
    for (int offset : offsets) {
      bitmap[offset / Byte.SIZE] |= (byte) (0x80 >> (offset % Byte.SIZE));
    }
  }

  static byte[] empty(Layout layout) {
    return new byte[layout.bits() / Byte.SIZE + 1];
  }
}
