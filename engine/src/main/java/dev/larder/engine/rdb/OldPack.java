package dev.larder.engine.rdb;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.collection.Cell;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;

/// Turns a pack of Redis 6 or earlier into a [Listpack].
///
///     ziplist:  | bytes: 4 | lastOffset: 4 | count: 2 | previousBytes, head, content ... | FF |
///     zipmap:   | count: 1 | length, name, length, spare: 1, value, spare bytes ... | FF |
final class OldPack {
  private static final int END = 0xFF;
  private static final int LONG_LENGTH = 0xFE;
  private static final int UNKNOWN_COUNT = 0xFFFF;
  private static final int INT_16 = 0xC0;
  private static final int INT_32 = 0xD0;
  private static final int INT_64 = 0xE0;
  private static final int INT_24 = 0xF0;
  private static final int INT_8 = 0xFE;
  private static final String DAMAGED = "a ziplist or zipmap is damaged";

  private final Bytes text = new Bytes();
  private final NativeBuffer pack;
  private final long start;
  private final long end;
  private long at;
  private int count;

  OldPack(Bytes old, NativeBuffer pack) {
    require(old.length() <= Cell.MOST_PACKED_BYTES, DAMAGED);
    start = old.address();
    end = start + old.length();
    at = start;
    this.pack = pack.clear();
    pack.extend(Listpack.EMPTY_BYTES - 1);
  }

  long fromZiplist() {
    require(Memory.getInt(take(Integer.BYTES)) == end - start, DAMAGED);
    take(Integer.BYTES);
    int stated = Memory.getUnsignedShort(take(Short.BYTES));
    long previous = at;
    for (long entry = at; !isAtEnd(); previous = entry, entry = at) {
      require(length() == entry - previous, DAMAGED);
      addZiplistEntry(nextByte());
    }
    require(stated == count || stated == UNKNOWN_COUNT, DAMAGED);
    return seal();
  }

  long fromZipmap() {
    take(1);
    while (!isAtEnd()) {
      addText(length());
      int length = length();
      int spare = nextByte();
      addText(length);
      take(spare);
    }
    return seal();
  }

  private void addZiplistEntry(int head) {
    if (head < Prefix.LENGTH_14) {
      addText(head);
    } else if (head < Prefix.LENGTH_32) {
      addText((head - Prefix.LENGTH_14) << Byte.SIZE | nextByte());
    } else if (head < INT_16) {
      addText(Integer.reverseBytes(Memory.getInt(take(Integer.BYTES))));
    } else {
      long value = integerAfter(head);
      Element.write(pack.extend(Element.bytesFor(value)), value);
      count++;
    }
  }

  private long integerAfter(int head) {
    return switch (head) {
      case INT_8 -> (byte) nextByte();
      case INT_16 -> (short) Memory.getUnsignedShort(take(Short.BYTES));
      case INT_24 -> Memory.getInt(take(3) - 1) >> Byte.SIZE;
      case INT_32 -> Memory.getInt(take(Integer.BYTES));
      case INT_64 -> Memory.getLong(take(Long.BYTES));
      default -> {
        require(head > INT_24 && head < INT_8, DAMAGED);
        yield head - INT_24 - 1L;
      }
    };
  }

  private void addText(int length) {
    text.moveTo(take(length), length);
    Element.write(pack.extend(Element.bytesFor(text)), text);
    count++;
  }

  private int length() {
    int first = nextByte();
    return first == LONG_LENGTH ? Memory.getInt(take(Integer.BYTES)) : first;
  }

  private boolean isAtEnd() {
    require(at < end, DAMAGED);
    return Memory.getUnsignedByte(at) == END;
  }

  private long seal() {
    require(at + 1 == end && pack.size() < Integer.MAX_VALUE, DAMAGED);
    long mark = pack.extend(1);
    Listpack.seal(pack.address(), mark, count);
    return pack.address();
  }

  private int nextByte() {
    return Memory.getUnsignedByte(take(1));
  }

  private long take(int bytes) {
    require(bytes >= 0 && bytes <= end - at, DAMAGED);
    at += bytes;
    return at - bytes;
  }
}
