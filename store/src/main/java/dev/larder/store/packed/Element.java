package dev.larder.store.packed;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// One element of a [Listpack], named by its address: a head, any text, and then the length of
/// those two, spelt backwards so that the element can be found from its end.
///
///     0xxxxxxx            an integer from 0 to 127
///     10xxxxxx            text of up to 63 bytes
///     110xxxxx xxxxxxxx   a signed integer of 13 bits
///     1110xxxx xxxxxxxx   text of up to 4095 bytes
///     F0 and 4 bytes      longer text
///     F1, F2, F3, F4      a signed integer in the next 2, 3, 4 or 8 bytes
public final class Element {
  /// The most that an element takes beyond the length of its text.
  public static final int MAX_OVERHEAD_BYTES = 10;

  static final int SHORT_TEXT = 0x80;
  static final int INT_13 = 0xC0;
  private static final int MEDIUM_TEXT = 0xE0;
  private static final int LONG_TEXT = 0xF0;
  private static final int INT_16 = 0xF1;
  private static final int INT_24 = 0xF2;
  private static final int INT_32 = 0xF3;
  private static final int INT_64 = 0xF4;
  private static final int SHORT_TEXT_LIMIT = 1 << 6;
  private static final int MEDIUM_TEXT_LIMIT = 1 << 12;

  private Element() {}

  /// The address just past the element: that of the next one, or [Listpack#end].
  public static long next(long element) {
    int head = Memory.getUnsignedByte(element);
    if (head < INT_13) {
      return element + 2 + (head < SHORT_TEXT ? 0 : head - SHORT_TEXT);
    }
    return element + (head < MEDIUM_TEXT ? 3 : withTrailer(bodyBytes(element, head)));
  }

  /// The address `count` elements further on.
  public static long skip(long element, int count) {
    long at = element;
    for (int i = 0; i < count; i++) {
      at = next(at);
    }
    return at;
  }

  /// The element that ends at `address`, which must not be [Listpack#first].
  public static long previous(long address) {
    long at = address - 1;
    int part = Memory.getUnsignedByte(at);
    long bodyBytes = part & 0x7F;
    for (int shift = 7; part >= 0x80; shift += 7) {
      part = Memory.getUnsignedByte(--at);
      bodyBytes |= (long) (part & 0x7F) << shift;
    }
    return at - bodyBytes;
  }

  public static boolean isInteger(long element) {
    int head = Memory.getUnsignedByte(element);
    return head < SHORT_TEXT || (head >= INT_13 && head < MEDIUM_TEXT) || head > LONG_TEXT;
  }

  /// The value of an element that [#isInteger].
  public static long integer(long element) {
    assert isInteger(element);
    int head = Memory.getUnsignedByte(element);
    if (head < SHORT_TEXT) {
      return head;
    }
    return switch (head) {
      case INT_16 -> (short) Memory.getUnsignedShort(element + 1);
      case INT_24 -> Memory.getInt(element) >> 8;
      case INT_32 -> Memory.getInt(element + 1);
      case INT_64 -> Memory.getLong(element + 1);
      default -> (head << 8 | Memory.getUnsignedByte(element + 1)) << 19 >> 19;
    };
  }

  /// Points `view` at the text of an element that is not an integer.
  public static Bytes text(long element, Bytes view) {
    assert !isInteger(element);
    int head = Memory.getUnsignedByte(element);
    if (head < INT_13) {
      return view.moveTo(element + 1, head - SHORT_TEXT);
    }
    int headBytes = headBytes(head);
    return view.moveTo(element + headBytes, (int) bodyBytes(element, head) - headBytes);
  }

  /// Points `view` at any element as text. An integer is spelt out at `digits`, which has room for
  /// [Decimal#MAX_LENGTH] bytes.
  public static Bytes read(long element, Bytes view, long digits) {
    if (!isInteger(element)) {
      return text(element, view);
    }
    long value = integer(element);
    int length = Decimal.length(value);
    Decimal.write(value, digits, length);
    return view.moveTo(digits, length);
  }

  /// Adds any element's text to an empty buffer, and views it there.
  public static Bytes copyText(long element, NativeBuffer buffer) {
    if (isInteger(element)) {
      return buffer.appendDecimal(integer(element)).bytes();
    }
    Bytes text = text(element, buffer.bytes());
    return buffer.append(text.address(), text.length()).bytes();
  }

  /// Whether the element reads as `text`.
  public static boolean matches(long element, Bytes text) {
    if (isInteger(element)) {
      long value = Decimal.parse(text);
      return value == integer(element) && Decimal.isValid(value, text);
    }
    return holdsText(element, text);
  }

  /// The bytes that `text` takes as an element.
  public static int bytesFor(Bytes text) {
    long value = Decimal.parse(text);
    return Decimal.isValid(value, text)
        ? bytesFor(value)
        : (int) withTrailer(textHeadBytes(text.length()) + text.length());
  }

  public static int bytesFor(long value) {
    return integerBytes(value) + 1;
  }

  /// Writes an element over [#bytesFor] bytes, and returns the address just past it.
  public static long write(long element, Bytes text) {
    long value = Decimal.parse(text);
    if (Decimal.isValid(value, text)) {
      return write(element, value);
    }
    int length = text.length();
    if (length < SHORT_TEXT_LIMIT) {
      Memory.putByte(element, SHORT_TEXT | length);
    } else if (length < MEDIUM_TEXT_LIMIT) {
      Memory.putByte(element, MEDIUM_TEXT | length >> 8);
      Memory.putByte(element + 1, length);
    } else {
      Memory.putByte(element, LONG_TEXT);
      Memory.putInt(element + 1, length);
    }
    int headBytes = textHeadBytes(length);
    Memory.copy(text.address(), element + headBytes, length);
    return writeTrailer(element, headBytes + length);
  }

  public static long write(long element, long value) {
    int bodyBytes = integerBytes(value);
    switch (bodyBytes) {
      case 1 -> Memory.putByte(element, (int) value);
      case 2 -> {
        Memory.putByte(element, INT_13 | ((int) value >> 8 & 0x1F));
        Memory.putByte(element + 1, (int) value);
      }
      case 3 -> {
        Memory.putByte(element, INT_16);
        Memory.putShort(element + 1, (int) value);
      }
      case 4 -> Memory.putInt(element, (int) value << 8 | INT_24);
      case 5 -> {
        Memory.putByte(element, INT_32);
        Memory.putInt(element + 1, (int) value);
      }
      default -> {
        Memory.putByte(element, INT_64);
        Memory.putLong(element + 1, value);
      }
    }
    Memory.putByte(element + bodyBytes, bodyBytes);
    return element + bodyBytes + 1;
  }

  static boolean holdsText(long element, Bytes text) {
    int head = Memory.getUnsignedByte(element);
    int headBytes = headBytes(head);
    return !isInteger(element)
        && bodyBytes(element, head) - headBytes == text.length()
        && Memory.equal(element + headBytes, text.address(), text.length());
  }

  /// Whether a well-formed element starts at `element` and ends by `limit`, which is further on.
  static boolean isValid(long element, long limit, Bytes view) {
    int head = Memory.getUnsignedByte(element);
    if (head > INT_64 || headBytes(head) > limit - element) {
      return false;
    }
    long bodyBytes = bodyBytes(element, head);
    if (withTrailer(bodyBytes) > limit - element) {
      return false;
    }
    int trailerBytes = trailerBytes(bodyBytes);
    for (int i = 0; i < trailerBytes; i++) {
      if (Memory.getUnsignedByte(element + bodyBytes + i)
          != trailerByte(bodyBytes, trailerBytes, i)) {
        return false;
      }
    }
    return isInteger(element) || !Decimal.isValid(Decimal.parse(text(element, view)), view);
  }

  /// The bytes before any text. An integer is all head.
  private static int headBytes(int head) {
    if (head < LONG_TEXT) {
      return head < INT_13 ? 1 : 2;
    }
    return switch (head) {
      case INT_16 -> 3;
      case INT_24 -> 4;
      case INT_64 -> 9;
      default -> 5;
    };
  }

  /// The bytes of the head and any text.
  private static long bodyBytes(long element, int head) {
    if (head >= SHORT_TEXT && head < INT_13) {
      return 1L + head - SHORT_TEXT;
    }
    if (head >= MEDIUM_TEXT && head < LONG_TEXT) {
      return 2L + ((head - MEDIUM_TEXT) << 8 | Memory.getUnsignedByte(element + 1));
    }
    return headBytes(head)
        + (head == LONG_TEXT ? Integer.toUnsignedLong(Memory.getInt(element + 1)) : 0);
  }

  private static int textHeadBytes(int length) {
    return length < SHORT_TEXT_LIMIT ? 1 : length < MEDIUM_TEXT_LIMIT ? 2 : 5;
  }

  private static int integerBytes(long value) {
    if (value >= 0 && value < SHORT_TEXT) {
      return 1;
    }
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
    return bits <= 13 ? 2 : bits <= 16 ? 3 : bits <= 24 ? 4 : bits <= 32 ? 5 : 9;
  }

  private static long withTrailer(long bodyBytes) {
    return bodyBytes + trailerBytes(bodyBytes);
  }

  /// Past the first step, Redis takes another byte one length sooner than it needs to.
  private static int trailerBytes(long bodyBytes) {
    if (bodyBytes < 1 << 7) {
      return 1;
    }
    long length = bodyBytes + 1;
    return length < 1 << 14 ? 2 : length < 1 << 21 ? 3 : length < 1 << 28 ? 4 : 5;
  }

  /// Seven bits of the length, highest first. The top bit says that more lie to the left.
  private static int trailerByte(long bodyBytes, int trailerBytes, int index) {
    return (int) (bodyBytes >> 7 * (trailerBytes - 1 - index) & 0x7F) | (index == 0 ? 0 : 0x80);
  }

  private static long writeTrailer(long element, long bodyBytes) {
    int trailerBytes = trailerBytes(bodyBytes);
    for (int i = 0; i < trailerBytes; i++) {
      Memory.putByte(element + bodyBytes + i, trailerByte(bodyBytes, trailerBytes, i));
    }
    return element + bodyBytes + trailerBytes;
  }
}
