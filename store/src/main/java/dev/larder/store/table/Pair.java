package dev.larder.store.table;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;

/// A key and its value in a [Page], named by a handle that holds their size above their address.
///
///     short:   | keyBytes: 1 | key | value |
///     long:    | FF | address: 8 |  ->  | keyBytes: 4 | valueBytes: 4 | key | value |
public final class Pair {
  /// Every change to a page may copy all of it, so longer pairs spill into a block of their own.
  private static final int LONGEST_SHORT_BYTES = 128;

  private static final int SPILLED = 0xFF;
  private static final int SPILLED_BYTES = 1 + Long.BYTES;
  private static final int SPILL_VALUE_BYTES = Integer.BYTES;
  private static final int SPILL_KEY = SPILL_VALUE_BYTES + Integer.BYTES;
  private static final int ADDRESS_BITS = 48;

  static final long NO_SPILL = 0;

  private Pair() {}

  public static Bytes key(long pair, Bytes view) {
    long spill = spill(pair);
    return spill == NO_SPILL
        ? view.moveTo(address(pair) + 1, Memory.getUnsignedByte(address(pair)))
        : view.moveTo(spill + SPILL_KEY, Memory.getInt(spill));
  }

  public static Bytes value(long pair, Bytes view) {
    long spill = spill(pair);
    if (spill != NO_SPILL) {
      return view.moveTo(
          spill + SPILL_KEY + Memory.getInt(spill), Memory.getInt(spill + SPILL_VALUE_BYTES));
    }
    int skipped = 1 + Memory.getUnsignedByte(address(pair));
    return view.moveTo(address(pair) + skipped, bytes(pair) - skipped);
  }

  static long of(long address, int bytes) {
    return (long) bytes << ADDRESS_BITS | address;
  }

  static long address(long pair) {
    return pair & ((1L << ADDRESS_BITS) - 1);
  }

  /// What the pair takes in its page.
  static int bytes(long pair) {
    return (int) (pair >>> ADDRESS_BITS);
  }

  static int bytesFor(Bytes key, Bytes value) {
    return spills(key, value) ? SPILLED_BYTES : 1 + key.length() + value.length();
  }

  static boolean spills(Bytes key, Bytes value) {
    return 1L + key.length() + value.length() > LONGEST_SHORT_BYTES;
  }

  static long spillBytesFor(Bytes key, Bytes value) {
    return (long) SPILL_KEY + key.length() + value.length();
  }

  /// The pair's own block, or [#NO_SPILL].
  static long spill(long pair) {
    return isSpilled(pair) ? Memory.getLong(address(pair) + 1) : NO_SPILL;
  }

  /// Going by the size first spares a walk from reading most pairs.
  static boolean isSpilled(long pair) {
    return bytes(pair) == SPILLED_BYTES && Memory.getUnsignedByte(address(pair)) == SPILLED;
  }

  static long spillBytes(long spill) {
    return (long) SPILL_KEY + Memory.getInt(spill) + Memory.getInt(spill + SPILL_VALUE_BYTES);
  }

  static void setSpill(long pair, long spill) {
    Memory.putByte(address(pair), SPILLED);
    Memory.putLong(address(pair) + 1, spill);
  }

  /// Fills a pair of [#bytesFor], and its `spill` if it [#spills].
  static void write(long pair, long spill, Bytes key, Bytes value) {
    long text;
    if (spill == NO_SPILL) {
      Memory.putByte(address(pair), key.length());
      text = address(pair) + 1;
    } else {
      setSpill(pair, spill);
      Memory.putInt(spill, key.length());
      Memory.putInt(spill + SPILL_VALUE_BYTES, value.length());
      text = spill + SPILL_KEY;
    }
    Memory.copy(key.address(), text, key.length());
    Memory.copy(value.address(), text + key.length(), value.length());
  }

  static boolean hasKey(long pair, Bytes key) {
    int length = key.length();
    long spill = spill(pair);
    return spill == NO_SPILL
        ? Memory.getUnsignedByte(address(pair)) == length
            && Memory.equal(address(pair) + 1, key.address(), length)
        : Memory.getInt(spill) == length && Memory.equal(spill + SPILL_KEY, key.address(), length);
  }
}
