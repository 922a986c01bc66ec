package dev.larder.engine.rdb;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.store.Memory;

/// The LZF format, which is a row of these:
///
///     000nnnnn, and n + 1 bytes     those bytes
///     nnnddddd dddddddd             n + 2 bytes, copied from d + 1 bytes back
///     111ddddd nnnnnnnn dddddddd    the same, for n + 9 bytes
final class Lzf {
  private static final int LONGEST_LITERAL = 32;
  private static final int LONG_COPY = 7;
  private static final int LONGEST_COPY = LONG_COPY + 0xFF + 2;
  private static final int FARTHEST = 1 << 13;
  private static final int HASH_BITS = 12;
  private static final String DAMAGED = "a compressed string is damaged";

  /// No input grows by more than this factor.
  static final int MOST_EXPANSION = LONGEST_COPY / 3;

  /// Where four bytes were last seen. Places count on from one input to the next, which spares
  /// clearing the table.
  private final long[] seen = new long[1 << HASH_BITS];

  private long nextPlace = 1;

  /// The room that [#compress] needs.
  static long mostBytes(int length) {
    return (long) length + length / LONGEST_LITERAL + 1;
  }

  /// Returns the end of what it wrote.
  long compress(long from, int length, long to) {
    long placeOffset = nextPlace - from;
    nextPlace += length;
    long end = from + length;
    long literals = from;
    long out = to;
    for (long at = from; end - at >= Integer.BYTES; ) {
      int head = Memory.getInt(at);
      int slot = (head * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
      long earlier = seen[slot] - placeOffset;
      seen[slot] = at + placeOffset;
      if (earlier < from || at - earlier > FARTHEST || Memory.getInt(earlier) != head) {
        // The longer nothing has matched, the less likely it is to.
        at += 1 + (at - literals) / LONGEST_LITERAL;
        continue;
      }
      int matched = matchLength(earlier, at, (int) Math.min(end - at, LONGEST_COPY));
      out = writeCopy(writeLiterals(out, literals, at), matched, (int) (at - earlier));
      at += matched;
      literals = at;
    }
    return writeLiterals(out, literals, end);
  }

  /// Fills exactly `length` bytes.
  static void expand(long from, long packedBytes, long to, long length) {
    long end = from + packedBytes;
    long limit = to + length;
    long out = to;
    for (long at = from; at < end; ) {
      int control = Memory.getUnsignedByte(at++);
      if (control < LONGEST_LITERAL) {
        int count = control + 1;
        require(count <= end - at && count <= limit - out, DAMAGED);
        Memory.copy(at, out, count);
        at += count;
        out += count;
      } else {
        int code = control >>> 5;
        require(end - at >= (code == LONG_COPY ? 2 : 1), DAMAGED);
        int count = code + 2 + (code == LONG_COPY ? Memory.getUnsignedByte(at++) : 0);
        int distance = ((control & 0x1F) << Byte.SIZE | Memory.getUnsignedByte(at++)) + 1;
        require(distance <= out - to && count <= limit - out, DAMAGED);
        repeat(out - distance, out, count);
        out += count;
      }
    }
    require(out == limit, DAMAGED);
  }

  /// A copy that overlaps its source repeats it, so each step can take twice as much as the last.
  private static void repeat(long source, long to, int count) {
    for (long out = to, end = to + count; out < end; ) {
      long step = Math.min(out - source, end - out);
      Memory.copy(source, out, step);
      out += step;
    }
  }

  private static int matchLength(long earlier, long at, int most) {
    int length = Integer.BYTES;
    for (; most - length >= Long.BYTES; length += Long.BYTES) {
      long difference = Memory.getLong(earlier + length) ^ Memory.getLong(at + length);
      if (difference != 0) {
        return length + Long.numberOfTrailingZeros(difference) / Byte.SIZE;
      }
    }
    while (length < most && Memory.getByte(earlier + length) == Memory.getByte(at + length)) {
      length++;
    }
    return length;
  }

  private static long writeLiterals(long to, long from, long end) {
    long out = to;
    for (long at = from; at < end; at += LONGEST_LITERAL) {
      int count = (int) Math.min(end - at, LONGEST_LITERAL);
      Memory.putByte(out, count - 1);
      Memory.copy(at, out + 1, count);
      out += 1 + count;
    }
    return out;
  }

  private static long writeCopy(long to, int count, int distance) {
    long out = to;
    int code = Math.min(count - 2, LONG_COPY);
    Memory.putByte(out++, code << 5 | (distance - 1) >>> Byte.SIZE);
    if (code == LONG_COPY) {
      Memory.putByte(out++, count - 2 - LONG_COPY);
    }
    Memory.putByte(out, distance - 1);
    return out + 1;
  }
}
