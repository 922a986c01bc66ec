package dev.larder.store.packed;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.LongList;
import dev.larder.store.Memory;

/// A run of [Element]s in Redis's listpack format, named by its address.
///
///     0       4       6
///     | bytes | count | element ... | FF |
///
/// An edit works in place, and shifts the elements after it. Text to be written must lie outside
/// the pack.
public final class Listpack {
  /// What a search gives when nothing matches.
  public static final long NONE = 0;

  private static final int COUNT_OFFSET = Integer.BYTES;
  private static final int FIRST_OFFSET = COUNT_OFFSET + Short.BYTES;
  public static final int EMPTY_BYTES = FIRST_OFFSET + 1;

  private static final int END_MARK = 0xFF;

  /// Stands for any count that the header cannot hold.
  private static final int UNKNOWN_COUNT = 0xFFFF;

  private Listpack() {}

  /// Writes an empty pack over [#EMPTY_BYTES].
  public static void create(long pack) {
    seal(pack, first(pack), 0);
  }

  /// Completes a pack whose `count` elements were written one after another from [#first] to `end`.
  public static void seal(long pack, long end, int count) {
    Memory.putInt(pack, Math.toIntExact(end + 1 - pack));
    Memory.putShort(pack + COUNT_OFFSET, Math.min(count, UNKNOWN_COUNT));
    Memory.putByte(end, END_MARK);
  }

  /// The size of the whole pack.
  public static int bytes(long pack) {
    return Memory.getInt(pack);
  }

  public static int count(long pack) {
    int count = Memory.getUnsignedShort(pack + COUNT_OFFSET);
    return count == UNKNOWN_COUNT ? countByWalking(pack) : count;
  }

  /// The first element, or [#end] in an empty pack.
  public static long first(long pack) {
    return pack + FIRST_OFFSET;
  }

  /// The address just past the last element.
  public static long end(long pack) {
    return pack + bytes(pack) - 1;
  }

  /// The last element of a pack that is not empty.
  public static long last(long pack) {
    return Element.previous(end(pack));
  }

  /// The element at `index`, reached from the nearer end. An index of [#count] gives [#end].
  public static long seek(long pack, int index) {
    int count = count(pack);
    assert index >= 0 && index <= count;
    if (index <= count / 2) {
      return Element.skip(first(pack), index);
    }
    long at = end(pack);
    for (int i = count; i > index; i--) {
      at = Element.previous(at);
    }
    return at;
  }

  /// Adds the first element, and every `stride`th after it, to `elements`.
  public static void collect(long pack, int stride, LongList elements) {
    for (long at = first(pack), end = end(pack); at < end; at = advance(at, end, stride)) {
      elements.add(at);
    }
  }

  /// Looks at `from` and every `stride`th element after it, and returns the first that reads as
  /// `text`, or [#NONE].
  public static long find(long pack, long from, Bytes text, int stride) {
    long value = Decimal.parse(text);
    if (Decimal.isValid(value, text)) {
      return find(pack, from, value, stride);
    }
    long end = end(pack);
    int length = text.length();
    if (length == 0 || length >= Element.INT_13 - Element.SHORT_TEXT) {
      for (long at = from; at < end; at = advance(at, end, stride)) {
        if (Element.holdsText(at, text)) {
          return at;
        }
      }
      return NONE;
    }
    // Names in one collection tend to share their start, so the last byte tells them apart best.
    byte head = (byte) (Element.SHORT_TEXT | length);
    byte last = Memory.getByte(text.address() + length - 1);
    for (long at = from; at < end; at = advance(at, end, stride)) {
      if (Memory.getByte(at) == head
          && Memory.getByte(at + length) == last
          && Memory.equal(at + 1, text.address(), length)) {
        return at;
      }
    }
    return NONE;
  }

  public static long find(long pack, long from, long value, int stride) {
    long end = end(pack);
    for (long at = from; at < end; at = advance(at, end, stride)) {
      if (Element.isInteger(at) && Element.integer(at) == value) {
        return at;
      }
    }
    return NONE;
  }

  /// Inserts before `at`, which may be [#end], and returns the address just past the new element.
  /// The block must have [Element#bytesFor] to spare.
  public static long insert(long pack, long at, Bytes text) {
    splice(pack, at, 0, Element.bytesFor(text), 1);
    return Element.write(at, text);
  }

  public static long insert(long pack, long at, long value) {
    splice(pack, at, 0, Element.bytesFor(value), 1);
    return Element.write(at, value);
  }

  /// Replaces an element, and returns the address just past the new one. The block must have room
  /// for any growth.
  public static long replace(long pack, long element, Bytes text) {
    splice(pack, element, Element.next(element) - element, Element.bytesFor(text), 0);
    return Element.write(element, text);
  }

  public static long replace(long pack, long element, long value) {
    splice(pack, element, Element.next(element) - element, Element.bytesFor(value), 0);
    return Element.write(element, value);
  }

  /// Deletes `count` elements from `element` on. What followed them is then at that address.
  public static void delete(long pack, long element, int count) {
    splice(pack, element, Element.skip(element, count) - element, 0, -count);
  }

  /// Deletes the first `count` elements by moving the header up, and returns the pack's address
  /// from now on.
  public static long dropFirst(long pack, int count) {
    long moved = Element.skip(first(pack), count) - FIRST_OFFSET;
    seal(moved, end(pack), count(pack) - count);
    return moved;
  }

  public static void dropLast(long pack, int count) {
    int kept = count(pack) - count;
    seal(pack, seek(pack, kept), kept);
  }

  /// Deletes up to `most` matching elements, the last ones if `fromEnd`, and returns how many.
  public static int deleteMatches(long pack, Needle needle, long most, boolean fromEnd) {
    long end = end(pack);
    long from = first(pack);
    if (fromEnd) {
      from = end;
      long found = 0;
      for (long at = end; at > first(pack) && found < most; ) {
        long after = at;
        at = Element.previous(after);
        if (needle.matches(at, after)) {
          from = at;
          found++;
        }
      }
    }
    // The elements from `kept` to `at` are to stay, and move down to `to` when the next match is
    // found.
    long to = from;
    long kept = from;
    int deleted = 0;
    for (long at = from; at < end && deleted < most; ) {
      long next = Element.next(at);
      if (needle.matches(at, next)) {
        Memory.move(kept, to, kept == to ? 0 : at - kept);
        to += at - kept;
        kept = next;
        deleted++;
      }
      at = next;
    }
    splice(pack, to, kept - to, 0, -deleted);
    return deleted;
  }

  /// Turns the whole elements in `removedBytes` from `at` into a gap of `addedBytes`, which the
  /// caller then fills with whole elements.
  ///
  /// @param countChange the number of elements added, less the number removed
  public static void splice(
      long pack, long at, long removedBytes, long addedBytes, int countChange) {
    if (removedBytes != addedBytes) {
      long tail = at + removedBytes;
      Memory.move(tail, at + addedBytes, end(pack) + 1 - tail);
      Memory.putInt(pack, Math.toIntExact(bytes(pack) + addedBytes - removedBytes));
    }
    int count = Memory.getUnsignedShort(pack + COUNT_OFFSET);
    if (count != UNKNOWN_COUNT) {
      Memory.putShort(pack + COUNT_OFFSET, Math.min(count + countChange, UNKNOWN_COUNT));
    }
  }

  /// Whether `bytes` from outside are exactly one well-formed pack. Reads nothing beyond them.
  public static boolean isValid(long pack, long bytes) {
    if (bytes < EMPTY_BYTES
        || bytes != bytes(pack)
        || Memory.getUnsignedByte(end(pack)) != END_MARK) {
      return false;
    }
    var view = new Bytes();
    int count = 0;
    for (long at = first(pack), end = end(pack); at < end; at = Element.next(at), count++) {
      if (!Element.isValid(at, end, view)) {
        return false;
      }
    }
    int stated = Memory.getUnsignedShort(pack + COUNT_OFFSET);
    return stated == count || stated == UNKNOWN_COUNT;
  }

  private static long advance(long element, long end, int stride) {
    long at = Element.next(element);
    for (int i = 1; i < stride && at < end; i++) {
      at = Element.next(at);
    }
    return at;
  }

  private static int countByWalking(long pack) {
    int count = 0;
    for (long at = first(pack), end = end(pack); at < end; at = Element.next(at)) {
      count++;
    }
    Memory.putShort(pack + COUNT_OFFSET, Math.min(count, UNKNOWN_COUNT));
    return count;
  }
}
