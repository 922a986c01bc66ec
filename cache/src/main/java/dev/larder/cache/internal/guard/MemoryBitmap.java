package dev.larder.cache.internal.guard;

import dev.larder.cache.internal.store.Reply;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The bitmap of local-only mode.
final class MemoryBitmap implements Bitmap {
  private final Layout layout;
  private byte @Nullable [] live;
  private long liveStamp;
  private @Nullable Next next;

  MemoryBitmap(Layout layout) {
    this.layout = layout;
  }

  @Override
  public synchronized Reply<Verdict> test(long stamp, int[] offsets) {
    byte[] bits = live;
    if (bits == null || stamp != liveStamp) {
      return () -> Verdict.UNBUILT;
    }
    boolean allSet =
        IntStream.of(offsets)
            .allMatch(offset -> (bits[offset / Byte.SIZE] & (0x80 >> (offset % Byte.SIZE))) != 0);
    return () -> allSet ? Verdict.ALL_SET : Verdict.SOME_CLEAR;
  }

  @Override
  public synchronized Reply<Boolean> set(int[] offsets) {
    if (live != null) {
      Bitmap.setBits(live, offsets);
    }
    if (next != null) {
      Bitmap.setBits(next.added, offsets);
    }
    return () -> true;
  }

  @Override
  public synchronized Optional<Build> begin(long stamp, boolean force) {
    if (!force && (next != null || (live != null && stamp == liveStamp))) {
      return Optional.empty();
    }
    next = new Next(stamp);
    return Optional.of(next);
  }

  private final class Next implements Build {
    final byte[] added = Bitmap.empty(layout);
    final long stamp;

    Next(long stamp) {
      this.stamp = stamp;
    }

    @Override
    public boolean finish(byte[] scanned) {
      synchronized (MemoryBitmap.this) {
        if (!equals(next)) {
          return false;
        }
        for (int i = 0; i < scanned.length; i++) {
          scanned[i] |= added[i];
        }
        live = scanned;
        liveStamp = stamp;
        return true;
      }
    }

    @Override
    public void close() {
      synchronized (MemoryBitmap.this) {
        if (equals(next)) {
          next = null;
        }
      }
    }
  }
}
