package dev.larder.engine.rdb;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// Decodes numbers and strings from bytes of a known length, and sums them up as it goes.
public final class RdbInput implements AutoCloseable {
  /// Where bytes come from.
  public interface Source {
    /// Fills all of a range with the next bytes.
    void read(long address, int bytes);
  }

  /// Leaves room for what an entry or a pack adds to a string, within an `int`.
  private static final int LONGEST_STRING = Integer.MAX_VALUE - (1 << 10);

  private static final int BUFFER_BYTES = 128 << 10;
  private static final long MOST_BYTES_TO_COME = 1 << 30;
  private static final String CUT_SHORT = "it ends early, or a length is damaged";

  private final NativeBuffer buffer = new NativeBuffer();
  private final NativeBuffer decoded = new NativeBuffer();
  private final Bytes view = new Bytes();
  private final Source source;
  private long totalBytes;
  private boolean growing;
  private long unreadBytes;
  private long at;
  private long end;
  private long summedTo;
  private long checksum;

  /// Of the string that has been [opened][#openString].
  private int prefix;

  private long storedBytes;
  private long stringBytes;
  private int integer;

  /// Reads up to `bytes`, and may take more of them from the source than it decodes.
  public RdbInput(Source source, long bytes) {
    this.source = source;
    totalBytes = bytes;
    unreadBytes = bytes;
  }

  /// Reads bytes where they lie.
  public static RdbInput of(long address, long bytes) {
    var in =
        new RdbInput(
            (_, _) -> {
              throw new IllegalStateException("All bytes are at hand");
            },
            bytes);
    in.unreadBytes = 0;
    in.at = address;
    in.summedTo = address;
    in.end = address + bytes;
    return in;
  }

  /// The number of bytes decoded so far.
  public long position() {
    return totalBytes - remaining();
  }

  public long remaining() {
    return unreadBytes + (end - at);
  }

  /// For a source that is still being written, and now has so many bytes in all.
  public void growTo(long bytes) {
    growing = true;
    unreadBytes += bytes - totalBytes;
    totalBytes = bytes;
  }

  /// Of the bytes decoded so far.
  public long checksum() {
    checksum = Crc64.update(checksum, summedTo, at - summedTo);
    summedTo = at;
    return checksum;
  }

  /// From 0 to 255.
  public int int8() {
    return Memory.getUnsignedByte(take(Byte.BYTES));
  }

  public int int32() {
    return Memory.getInt(take(Integer.BYTES));
  }

  public long int64() {
    return Memory.getLong(take(Long.BYTES));
  }

  public double float64() {
    return Double.longBitsToDouble(int64());
  }

  /// An unsigned number of up to 64 bits.
  public long number() {
    return numberAfter(int8());
  }

  public int smallNumber() {
    long number = number();
    require(number >= 0 && number <= Integer.MAX_VALUE, "a number is too large");
    return (int) number;
  }

  /// The number of items that follow, each of a byte or more.
  public long count() {
    return available(number());
  }

  /// How many of `stated` items to make room for ahead. Few take less than a word each, so a forged
  /// count cannot reserve much more than the size of the input.
  public long toExpect(long stated) {
    return Math.clamp(stated, 0, (remaining() + (growing ? MOST_BYTES_TO_COME : 0)) / Long.BYTES);
  }

  /// The next bytes, until the next call of any method.
  public Bytes raw(int bytes) {
    return view.moveTo(take(bytes), bytes);
  }

  /// A string, until the next call of any method.
  public Bytes string() {
    int length = openShortString();
    if (prefix < Prefix.INT_8) {
      return raw(length);
    }
    readString(decoded.clear().extend(length));
    return decoded.bytes();
  }

  /// A string, in place of what a buffer held.
  public Bytes string(NativeBuffer into) {
    readString(into.clear().extend(openShortString()));
    return into.bytes();
  }

  /// As [#openString], for one that an entry can hold.
  public int openShortString() {
    long length = openString();
    require(length <= LONGEST_STRING, "a string is longer than 2 GB");
    return (int) length;
  }

  /// Gives the length of the next string, so that the caller can find room to [#readString].
  public long openString() {
    prefix = int8();
    switch (prefix) {
      case Prefix.INT_8 -> openInteger((byte) int8());
      case Prefix.INT_16 -> openInteger((short) Memory.getUnsignedShort(take(Short.BYTES)));
      case Prefix.INT_32 -> openInteger(int32());
      case Prefix.COMPRESSED -> {
        storedBytes = count();
        stringBytes = number();
        require(
            stringBytes >= 0 && stringBytes / Lzf.MOST_EXPANSION <= storedBytes,
            "a compressed string's length is damaged");
        available(storedBytes);
      }
      default -> stringBytes = available(numberAfter(prefix));
    }
    return stringBytes;
  }

  public void readString(long to) {
    if (prefix == Prefix.COMPRESSED) {
      Lzf.expand(take(storedBytes), storedBytes, to, stringBytes);
    } else if (prefix >= Prefix.INT_8) {
      Decimal.write(integer, to, (int) stringBytes);
    } else {
      for (long done = 0; done < stringBytes; done += BUFFER_BYTES) {
        long step = Math.min(stringBytes - done, BUFFER_BYTES);
        Memory.copy(take(step), to + done, step);
      }
    }
  }

  @Override
  public void close() {
    buffer.close();
    decoded.close();
  }

  private void openInteger(int value) {
    integer = value;
    stringBytes = Decimal.length(value);
  }

  private long numberAfter(int first) {
    if (first < Prefix.LENGTH_14) {
      return first;
    }
    if (first < Prefix.LENGTH_32) {
      return (long) (first - Prefix.LENGTH_14) << Byte.SIZE | int8();
    }
    require(first <= Prefix.LENGTH_64, "a length is damaged");
    return first == Prefix.LENGTH_32
        ? Integer.toUnsignedLong(Integer.reverseBytes(int32()))
        : Long.reverseBytes(int64());
  }

  private long available(long bytes) {
    require(bytes >= 0 && bytes <= remaining(), CUT_SHORT);
    return bytes;
  }

  private long take(long bytes) {
    if (end - at < bytes) {
      refill(available(bytes));
    }
    at += bytes;
    return at - bytes;
  }

  private void refill(long neededBytes) {
    checksum();
    buffer.dropFront(buffer.size() - (end - at));
    do {
      int bytes = (int) Math.min(unreadBytes, BUFFER_BYTES);
      source.read(buffer.extend(bytes), bytes);
      unreadBytes -= bytes;
    } while (buffer.size() < neededBytes);
    at = buffer.address();
    summedTo = at;
    end = at + buffer.size();
  }
}
