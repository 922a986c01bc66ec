package dev.larder.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Objects;

/// A movable view of bytes that something else owns. It is reused rather than allocated, so it is
/// valid only as long as its source says.
public class Bytes {
  private long address;
  private int length;

  public final Bytes moveTo(long address, int length) {
    this.address = address;
    this.length = length;
    return this;
  }

  public final long address() {
    return address;
  }

  public final int length() {
    return length;
  }

  public final boolean isEmpty() {
    return length == 0;
  }

  /// The byte at `index`, from 0 to 255.
  public final int at(int index) {
    return Memory.getUnsignedByte(address + Objects.checkIndex(index, length));
  }

  public final boolean contentEquals(Bytes other) {
    return length == other.length && Memory.equal(address, other.address, length);
  }

  /// Orders by unsigned bytes, as a `Comparator` would. A prefix comes first.
  public final int compare(Bytes other) {
    int common = Math.min(length, other.length);
    int at = 0;
    while (at + Long.BYTES <= common
        && Memory.getLong(address + at) == Memory.getLong(other.address + at)) {
      at += Long.BYTES;
    }
    for (; at < common; at++) {
      int difference =
          Memory.getUnsignedByte(address + at) - Memory.getUnsignedByte(other.address + at);
      if (difference != 0) {
        return difference;
      }
    }
    return length - other.length;
  }

  /// Compares with an ASCII word, in any letter case.
  public final boolean is(String word) {
    if (length != word.length()) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (lowerCase(Memory.getUnsignedByte(address + i)) != lowerCase(word.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  public final byte[] toArray() {
    return Memory.getBytes(address, length);
  }

  /// The bytes as text, one character for each, so that any content can be written back unchanged.
  public final String text() {
    return text(length);
  }

  /// As [#text()], cut to `mostBytes`.
  public final String text(int mostBytes) {
    return new String(Memory.getBytes(address, Math.min(length, mostBytes)), ISO_8859_1);
  }

  @Override
  public final String toString() {
    return text();
  }

  static int lowerCase(int character) {
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
  }
}
