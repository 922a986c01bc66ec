package dev.larder.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.UnsafeApi;

/// Every raw access to native memory. Numbers are little-endian and may be unaligned.
///
/// A wrong address here ends the process, so callers validate each length that came from outside.
/// With `-Dlarder.checked=true`, as in the tests, an access outside a live block throws instead.
public final class Memory {
  public static final boolean CHECKED = Boolean.getBoolean("larder.checked");

  /// An access through a segment is a dozen nested calls. They cost a tenth of a compiled request,
  /// and most of one that is not compiled yet. The JDK's `Unsafe` needs a JVM option, which the
  /// launcher can give and a library cannot.
  private static final boolean UNSAFE =
      Boolean.getBoolean("larder.unsafe") && ByteOrder.nativeOrder().equals(LITTLE_ENDIAN);

  /// A constant segment lets the JIT fold away its liveness and thread checks.
  @SuppressWarnings("restricted")
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final ValueLayout.OfByte I8 = ValueLayout.JAVA_BYTE;
  private static final ValueLayout.OfShort I16 =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfInt I32 =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfLong I64 =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

  /// Up to here a loop over words beats the call into the JDK's bulk routines.
  private static final int SHORT_RUN_BYTES = 64;

  private static final int MOST_POISONED_BYTES = 1 << 20;

  private Memory() {}

  public static byte getByte(long address) {
    check(address, Byte.BYTES);
    return UNSAFE ? UnsafeApi.getByte(address) : ALL.get(I8, address);
  }

  public static int getUnsignedByte(long address) {
    return getByte(address) & 0xFF;
  }

  public static int getUnsignedShort(long address) {
    check(address, Short.BYTES);
    return (UNSAFE ? UnsafeApi.getShort(address) : ALL.get(I16, address)) & 0xFFFF;
  }

  public static int getInt(long address) {
    check(address, Integer.BYTES);
    return UNSAFE ? UnsafeApi.getInt(address) : ALL.get(I32, address);
  }

  public static long getLong(long address) {
    check(address, Long.BYTES);
    return UNSAFE ? UnsafeApi.getLong(address) : ALL.get(I64, address);
  }

  /// Reads fewer than eight bytes, as the low ones of a number.
  public static long getPartialLong(long address, int bytes) {
    if (bytes >= Integer.BYTES) {
      int overlapping = bytes - Integer.BYTES;
      return Integer.toUnsignedLong(getInt(address))
          | Integer.toUnsignedLong(getInt(address + overlapping)) << (overlapping * Byte.SIZE);
    }
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) getUnsignedByte(address + i) << (i * Byte.SIZE);
    }
    return value;
  }

  /// Stores the low 8 bits of `value`.
  public static void putByte(long address, int value) {
    check(address, Byte.BYTES);
    if (UNSAFE) {
      UnsafeApi.putByte(address, (byte) value);
    } else {
      ALL.set(I8, address, (byte) value);
    }
  }

  /// Stores the low 16 bits of `value`.
  public static void putShort(long address, int value) {
    check(address, Short.BYTES);
    if (UNSAFE) {
      UnsafeApi.putShort(address, (short) value);
    } else {
      ALL.set(I16, address, (short) value);
    }
  }

  public static void putInt(long address, int value) {
    check(address, Integer.BYTES);
    if (UNSAFE) {
      UnsafeApi.putInt(address, value);
    } else {
      ALL.set(I32, address, value);
    }
  }

  public static void putLong(long address, long value) {
    check(address, Long.BYTES);
    if (UNSAFE) {
      UnsafeApi.putLong(address, value);
    } else {
      ALL.set(I64, address, value);
    }
  }

  /// Copies between ranges that do not overlap.
  public static void copy(long from, long to, long bytes) {
    assert Math.abs(to - from) >= bytes : "overlapping copy";
    if (bytes > SHORT_RUN_BYTES) {
      move(from, to, bytes);
      return;
    }
    if (bytes < Long.BYTES) {
      copyUnderAWord(from, to, (int) bytes);
      return;
    }
    long lastWord = bytes - Long.BYTES;
    for (long offset = 0; offset < lastWord; offset += Long.BYTES) {
      putLong(to + offset, getLong(from + offset));
    }
    putLong(to + lastWord, getLong(from + lastWord));
  }

  /// Copies between ranges that may overlap.
  public static void move(long from, long to, long bytes) {
    check(from, bytes);
    check(to, bytes);
    if (UNSAFE) {
      UnsafeApi.copyMemory(from, to, bytes);
    } else {
      MemorySegment.copy(ALL, from, ALL, to, bytes);
    }
  }

  public static void putBytes(long to, byte[] from) {
    check(to, from.length);
    MemorySegment.copy(from, 0, ALL, I8, to, from.length);
  }

  public static void putLongs(long to, long[] from, int count) {
    check(to, (long) count * Long.BYTES);
    MemorySegment.copy(from, 0, ALL, I64, to, count);
  }

  public static void getLongs(long from, long[] to, int count) {
    check(from, (long) count * Long.BYTES);
    MemorySegment.copy(ALL, I64, from, to, 0, count);
  }

  public static byte[] getBytes(long from, int bytes) {
    check(from, bytes);
    byte[] copy = new byte[bytes];
    MemorySegment.copy(ALL, I8, from, copy, 0, bytes);
    return copy;
  }

  /// A view for the JDK's channels, valid as long as the bytes are.
  public static ByteBuffer asBuffer(long address, int bytes) {
    check(address, bytes);
    return ALL.asSlice(address, bytes).asByteBuffer();
  }

  public static void fill(long address, long bytes, int value) {
    check(address, bytes);
    ALL.asSlice(address, bytes).fill((byte) value);
  }

  public static boolean equal(long left, long right, long bytes) {
    if (bytes > SHORT_RUN_BYTES) {
      return mismatch(left, right, bytes) < 0;
    }
    if (bytes < Long.BYTES) {
      return differenceUnderAWord(left, right, (int) bytes) == 0;
    }
    long lastWord = bytes - Long.BYTES;
    long difference = getLong(left + lastWord) ^ getLong(right + lastWord);
    for (long offset = 0; offset < lastWord; offset += Long.BYTES) {
      difference |= getLong(left + offset) ^ getLong(right + offset);
    }
    return difference == 0;
  }

  /// The offset of the first byte that differs, or -1.
  public static long mismatch(long left, long right, long bytes) {
    check(left, bytes);
    check(right, bytes);
    return MemorySegment.mismatch(ALL, left, left + bytes, ALL, right, right + bytes);
  }

  /// Tells checked mode that a block may be accessed from now on.
  public static void expose(long address, long bytes) {
    if (CHECKED && bytes > 0) {
      LiveBlocks.add(address, bytes);
    }
  }

  /// Undoes [#expose], given the same arguments.
  public static void conceal(long address, long bytes) {
    if (CHECKED && bytes > 0) {
      LiveBlocks.remove(address, bytes);
    }
  }

  /// The bytes that checked mode lets the whole process access, for tests of leaks.
  public static long exposedBytes() {
    return LiveBlocks.totalBytes();
  }

  /// In checked mode, overwrites a block so that nothing can rely on what it held.
  static void poison(long address, long bytes) {
    if (CHECKED) {
      fill(address, Math.min(bytes, MOST_POISONED_BYTES), 0xDB);
    }
  }

  /// Undoes [#poison] for a block that held zeros.
  static void unpoison(long address, long bytes) {
    if (CHECKED) {
      fill(address, Math.min(bytes, MOST_POISONED_BYTES), 0);
    }
  }

  private static void copyUnderAWord(long from, long to, int bytes) {
    int last = bytes - Integer.BYTES;
    if (last >= 0) {
      putInt(to, getInt(from));
      putInt(to + last, getInt(from + last));
    } else if (bytes > 0) {
      putByte(to, getByte(from));
      putByte(to + bytes / 2, getByte(from + bytes / 2));
      putByte(to + bytes - 1, getByte(from + bytes - 1));
    }
  }

  private static int differenceUnderAWord(long left, long right, int bytes) {
    int last = bytes - Integer.BYTES;
    if (last >= 0) {
      return (getInt(left) ^ getInt(right)) | (getInt(left + last) ^ getInt(right + last));
    }
    return bytes == 0
        ? 0
        : (getByte(left) ^ getByte(right))
            | (getByte(left + bytes / 2) ^ getByte(right + bytes / 2))
            | (getByte(left + bytes - 1) ^ getByte(right + bytes - 1));
  }

  private static void check(long address, long bytes) {
    if (CHECKED && bytes != 0) {
      LiveBlocks.require(address, bytes);
    }
  }
}
