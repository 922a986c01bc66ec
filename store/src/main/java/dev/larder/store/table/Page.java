package dev.larder.store.table;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import org.jspecify.annotations.Nullable;

/// The [Pair]s whose hashes share their top `depth` bits, in one block that is named by its
/// address.
///
///     0       2       4           6       8
///     | count | bytes | pairBytes | depth | slot 0 | slot 1 | ...   ... | pair 1 | pair 0 |
///
/// A slot is a byte of its pair's hash and a byte for its size. All slots lie in the first cache
/// line, and the sizes before a slot add up to its pair's distance from the end.
final class Page {
  private static final int LINE_BYTES = 64;

  private static final int COUNT = 0;
  private static final int BYTES = COUNT + Short.BYTES;
  private static final int PAIR_BYTES = BYTES + Short.BYTES;
  private static final int DEPTH = PAIR_BYTES + Short.BYTES;
  private static final int SLOTS = DEPTH + Short.BYTES;

  private static final int SLOT_BYTES = 2;
  static final int MOST_PAIRS = (LINE_BYTES - SLOTS) / SLOT_BYTES;

  // A word holds four slots, which are worked on at once.
  private static final int LANES = Long.BYTES / SLOT_BYTES;
  private static final long EACH_LANE = 0x0001_0001_0001_0001L;
  private static final long LOW_BYTES = 0xFF * EACH_LANE;
  private static final long CARRIES = EACH_LANE << Byte.SIZE;

  private Page() {}

  /// The size of a page with room for so much. Whole lines let it take several pairs between moves.
  static int bytesFor(int count, int pairBytes) {
    return (SLOTS + count * SLOT_BYTES + pairBytes + LINE_BYTES - 1) & -LINE_BYTES;
  }

  static long create(long page, int bytes, int depth) {
    setFill(page, 0, 0);
    Memory.putShort(page + BYTES, bytes);
    Memory.putShort(page + DEPTH, depth);
    return page;
  }

  static int count(long page) {
    return Memory.getUnsignedShort(page + COUNT);
  }

  static int bytes(long page) {
    return Memory.getUnsignedShort(page + BYTES);
  }

  static int pairBytes(long page) {
    return Memory.getUnsignedShort(page + PAIR_BYTES);
  }

  static int depth(long page) {
    return Memory.getUnsignedShort(page + DEPTH);
  }

  /// Leaves a line to spare, so that adding and removing by turns does not move the page.
  static boolean isSparse(long page) {
    return bytes(page) - bytesFor(count(page), pairBytes(page)) > LINE_BYTES;
  }

  /// The first pair with a fitting tag that has `key` if that is given, or [PackedTable#ABSENT].
  static long find(long page, long hash, @Nullable Bytes key) {
    int count = count(page);
    long tags = (hash & 0xFF) * EACH_LANE;
    long end = end(page);
    for (int first = 0; first < count; first += LANES) {
      long slots = Memory.getLong(slot(page, first));
      long sizes = slots >>> Byte.SIZE & LOW_BYTES;
      long runningSums = sizes * EACH_LANE;
      long equalTags = ~(((slots ^ tags) & LOW_BYTES) + LOW_BYTES) & CARRIES;
      for (; equalTags != 0; equalTags &= equalTags - 1) {
        int shift = Long.numberOfTrailingZeros(equalTags) - Byte.SIZE;
        long pair = Pair.of(end - (runningSums >>> shift & 0xFFFF), (int) (sizes >>> shift) & 0xFF);
        if (first + shift / Short.SIZE < count && (key == null || Pair.hasKey(pair, key))) {
          return pair;
        }
      }
      end -= runningSums >>> (Long.SIZE - Short.SIZE);
    }
    return PackedTable.ABSENT;
  }

  /// The byte just below the pairs, where a new one will end.
  static long firstFree(long page) {
    return end(page) - pairBytes(page) - 1;
  }

  static long pairAt(long page, int index) {
    long address = end(page);
    for (int i = 0; i <= index; i++) {
      address -= sizeAt(page, i);
    }
    return Pair.of(address, sizeAt(page, index));
  }

  static void collect(long page, LongList pairs) {
    long address = end(page);
    for (int i = 0, count = count(page); i < count; i++) {
      address -= sizeAt(page, i);
      pairs.add(Pair.of(address, sizeAt(page, i)));
    }
  }

  /// Adds a pair of `bytes` to a page that has room, for the caller to fill.
  static long append(long page, long hash, int bytes) {
    int count = count(page);
    int pairBytes = pairBytes(page) + bytes;
    assert count < MOST_PAIRS && bytesFor(count + 1, pairBytes) <= bytes(page);
    Memory.putShort(slot(page, count), bytes << Byte.SIZE | ((int) hash & 0xFF));
    setFill(page, count + 1, pairBytes);
    return Pair.of(end(page) - pairBytes, bytes);
  }

  /// Adds all the pairs of `source` to a page that has room.
  static void appendAll(long page, long source) {
    int count = count(page);
    int pairBytes = pairBytes(page) + pairBytes(source);
    Memory.copy(slot(source, 0), slot(page, count), (long) count(source) * SLOT_BYTES);
    Memory.copy(end(source) - pairBytes(source), end(page) - pairBytes, pairBytes(source));
    setFill(page, count + count(source), pairBytes);
  }

  static void remove(long page, long pair) {
    int index = 0;
    for (long at = end(page) - Pair.bytes(pair); at > Pair.address(pair); index++) {
      at -= sizeAt(page, index);
    }
    int last = count(page) - 1;
    long lowest = end(page) - pairBytes(page);
    Memory.move(slot(page, index + 1), slot(page, index), (long) (last - index) * SLOT_BYTES);
    Memory.move(lowest, lowest + Pair.bytes(pair), Pair.address(pair) - lowest);
    setFill(page, last, pairBytes(page) - Pair.bytes(pair));
  }

  private static void setFill(long page, int count, int pairBytes) {
    Memory.putShort(page + COUNT, count);
    Memory.putShort(page + PAIR_BYTES, pairBytes);
  }

  private static long end(long page) {
    return page + bytes(page);
  }

  private static long slot(long page, int index) {
    return page + SLOTS + (long) index * SLOT_BYTES;
  }

  private static int sizeAt(long page, int index) {
    return Memory.getUnsignedByte(slot(page, index) + 1);
  }
}
