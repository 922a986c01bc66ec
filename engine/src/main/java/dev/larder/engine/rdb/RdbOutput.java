package dev.larder.engine.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// Encodes numbers and strings into a buffer.
public final class RdbOutput implements AutoCloseable {
  private static final int LONGEST_INTEGER = 11;
  private static final int SHORTEST_COMPRESSED = 21;
  private static final int LEAST_GAIN_BYTES = 4;
  private static final int MOST_SKIPPED = 16;

  private final NativeBuffer compressed = new NativeBuffer();
  private final Lzf lzf = new Lzf();
  private NativeBuffer buffer = new NativeBuffer();
  private boolean compressing;
  private int version = Form.COMMON_VERSION;

  /// The strings in a row that did not shrink. Data tends to be all of a kind, so after a few only
  /// some are tried.
  private int failures;

  private int toSkip;

  public void setCompressing(boolean newCompressing) {
    compressing = newCompressing;
    failures = 0;
    toSkip = 0;
  }

  public void setVersion(int newVersion) {
    version = newVersion;
  }

  /// The form in which a codec must write a value of this one.
  public Form formFor(Form form) {
    return form.inVersion(version);
  }

  /// What has been written.
  public NativeBuffer buffer() {
    return buffer;
  }

  /// Goes on in another buffer, and leaves the last one to the caller.
  public void continueIn(NativeBuffer next) {
    buffer = next;
  }

  public void int8(int value) {
    Memory.putByte(buffer.extend(Byte.BYTES), value);
  }

  public void int64(long value) {
    Memory.putLong(buffer.extend(Long.BYTES), value);
  }

  public void float64(double value) {
    int64(Double.doubleToRawLongBits(value));
  }

  /// An unsigned number, in as few bytes as it needs.
  public void number(long value) {
    if (value >>> 6 == 0) {
      int8((int) value);
    } else if (value >>> 14 == 0) {
      int both = Prefix.LENGTH_14 << Byte.SIZE | (int) value;
      Memory.putShort(buffer.extend(Short.BYTES), Short.reverseBytes((short) both));
    } else if (value >>> Integer.SIZE == 0) {
      int8(Prefix.LENGTH_32);
      Memory.putInt(buffer.extend(Integer.BYTES), Integer.reverseBytes((int) value));
    } else {
      int8(Prefix.LENGTH_64);
      int64(Long.reverseBytes(value));
    }
  }

  public void raw(long address, long bytes) {
    buffer.append(address, bytes);
  }

  public void string(Bytes text) {
    long value = text.length() <= LONGEST_INTEGER ? Decimal.parse(text) : Long.MAX_VALUE;
    if (value == (int) value && Decimal.isValid(value, text)) {
      integer((int) value);
    } else {
      string(text.address(), text.length());
    }
  }

  public void string(long address, int length) {
    if (!compressing || length < SHORTEST_COMPRESSED || !tryCompressed(address, length)) {
      number(length);
      raw(address, length);
    }
  }

  /// Takes one byte from each character.
  public void string(String text) {
    number(text.length());
    buffer.append(text.getBytes(ISO_8859_1));
  }

  /// Writes a slice of a string that may be too long to copy at once, and returns the offset to go
  /// on from, or [Codec#START] at its end. A string of several slices is not compressed.
  public long stringSlice(long address, long length, long offset) {
    if (offset == 0) {
      number(length);
    }
    long bytes = Math.min(length - offset, Codec.SLICE_BYTES);
    raw(address + offset, bytes);
    return offset + bytes == length ? Codec.START : offset + bytes;
  }

  @Override
  public void close() {
    buffer.close();
    compressed.close();
  }

  private void integer(int value) {
    if (value == (byte) value) {
      int8(Prefix.INT_8);
      int8(value);
    } else if (value == (short) value) {
      int8(Prefix.INT_16);
      Memory.putShort(buffer.extend(Short.BYTES), value);
    } else {
      int8(Prefix.INT_32);
      Memory.putInt(buffer.extend(Integer.BYTES), value);
    }
  }

  private boolean tryCompressed(long address, int length) {
    if (toSkip > 0) {
      toSkip--;
      return false;
    }
    long start = compressed.clear().extend(Lzf.mostBytes(length));
    long bytes = lzf.compress(address, length, start) - start;
    if (bytes > length - LEAST_GAIN_BYTES) {
      failures = Math.min(failures + 1, MOST_SKIPPED * MOST_SKIPPED);
      toSkip = failures / MOST_SKIPPED;
      return false;
    }
    failures = 0;
    int8(Prefix.COMPRESSED);
    number(bytes);
    number(length);
    raw(start, bytes);
    return true;
  }
}
