package dev.larder.engine.keyspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// The hash slots of a cluster. A key's slot is the CRC-16/XMODEM of its tag, or else of all of it.
/// The tag is what stands between the first `{` and the next `}`, unless that is nothing.
public final class Slots {
  public static final int COUNT = 16_384;

  /// The slot of a request without keys.
  public static final int NONE = -1;

  /// The slot of a request whose keys are in several.
  public static final int CROSSED = -2;

  private static final int POLYNOMIAL = 0x1021;
  private static final long ONES = 0x0101_0101_0101_0101L;

  /// At `256 * n + b`, the checksum of the byte `b` with `n` zeros after it.
  private static final char[] CHECKSUMS = checksums();

  private Slots() {}

  public static int of(Bytes key) {
    return of(key.address(), key.length());
  }

  public static int of(long address, int length) {
    return of(address, length, true);
  }

  /// For a key with a character for each byte.
  public static int of(String key) {
    try (var bytes = new NativeBuffer()) {
      return of(bytes.append(key.getBytes(ISO_8859_1)).bytes());
    }
  }

  /// The slot of a request that has the keys of both.
  public static int join(int first, int second) {
    return first == second || second == NONE ? first : first == NONE ? second : CROSSED;
  }

  /// Takes eight bytes at a time. The odd ones come first, since leading zeros change nothing.
  private static int of(long address, int length, boolean mayHaveTag) {
    int odd = length % Long.BYTES;
    long word = odd == 0 ? 0 : Memory.getPartialLong(address, odd) << (Long.SIZE - odd * Byte.SIZE);
    long braces = bracesIn(word);
    int checksum = odd == 0 ? 0 : update(0, word);
    for (int at = odd; at < length; at += Long.BYTES) {
      word = Memory.getLong(address + at);
      braces |= bracesIn(word);
      checksum = update(checksum, word);
    }
    int slot = checksum & (COUNT - 1);
    return braces != 0 && mayHaveTag ? ofTagOr(address, length, slot) : slot;
  }

  private static int ofTagOr(long address, int length, int untagged) {
    int start = find('{', address, 0, length) + 1;
    int end = find('}', address, start, length);
    return end >= length || end == start ? untagged : of(address + start, end - start, false);
  }

  private static int find(char wanted, long address, int from, int length) {
    int at = from;
    while (at < length && Memory.getByte(address + at) != wanted) {
      at++;
    }
    return at;
  }

  /// Zero unless one of the bytes is `{`.
  private static long bracesIn(long word) {
    long zeroed = word ^ (ONES * '{');
    return (zeroed - ONES) & ~zeroed & (ONES << 7);
  }

  private static int update(int checksum, long word) {
    long mixed = word ^ Character.reverseBytes((char) checksum);
    int next = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      next ^= CHECKSUMS[256 * (Long.BYTES - 1 - i) + ((int) (mixed >>> (i * Byte.SIZE)) & 0xFF)];
    }
    return next;
  }

  private static char[] checksums() {
    var table = new char[256 * Long.BYTES];
    for (int i = 0; i < table.length; i++) {
      int checksum = i < 256 ? i << Byte.SIZE : table[i - 256];
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        checksum = (checksum << 1) ^ ((checksum & 0x8000) == 0 ? 0 : POLYNOMIAL);
      }
      table[i] = (char) checksum;
    }
    return table;
  }
}
