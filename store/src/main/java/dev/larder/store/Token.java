package dev.larder.store;

import org.jspecify.annotations.Nullable;

/// A fixed ASCII word, prepared so that most comparisons with it, in any letter case, take one
/// step.
public final class Token {
  /// The bit in which the two cases of a letter differ, in every byte.
  private static final long CASE_BITS = 0x2020_2020_2020_2020L;

  private final int length;
  private final long letterBits;
  private final long head;

  /// What follows the head, if anything does.
  private final @Nullable Token tail;

  public Token(String text) {
    tail = text.length() > Long.BYTES ? new Token(text.substring(Long.BYTES)) : null;
    length = text.length();
    long letters = 0;
    long bytes = 0;
    for (int i = Math.min(length, Long.BYTES) - 1; i >= 0; i--) {
      letters = letters << Byte.SIZE | (Character.isLetter(text.charAt(i)) ? 0xFF : 0);
      bytes = bytes << Byte.SIZE | text.charAt(i);
    }
    letterBits = letters & CASE_BITS;
    head = bytes | letterBits;
  }

  /// A word's first eight bytes, or all that it has.
  public static long headOf(Bytes word) {
    return headOf(word.address(), word.length());
  }

  private static long headOf(long at, int length) {
    if (length >= Long.BYTES) {
      return Memory.getLong(at);
    }
    if (length >= Integer.BYTES) {
      int rest = length - Integer.BYTES;
      return Integer.toUnsignedLong(Memory.getInt(at))
          | Integer.toUnsignedLong(Memory.getInt(at + rest)) << rest * Byte.SIZE;
    }
    if (length >= Short.BYTES) {
      return Memory.getUnsignedShort(at)
          | (long) Memory.getUnsignedByte(at + length - 1) << (length - 1) * Byte.SIZE;
    }
    return length == 0 ? 0 : Memory.getUnsignedByte(at);
  }

  /// Equals the [#hash] of every token that the word matches.
  public static int hashOf(long wordHead, int wordLength) {
    return (int) (((wordHead | CASE_BITS) + wordLength) * 0x9E37_79B9_7F4A_7C15L >>> Integer.SIZE);
  }

  public int hash() {
    return hashOf(head, length);
  }

  /// Whether this is `word`, whose [head][#headOf] the caller has read.
  public boolean matches(Bytes word, long wordHead) {
    return word.length() == length && matches(word.address(), wordHead);
  }

  private boolean matches(long at, long wordHead) {
    return (wordHead | letterBits) == head
        && (tail == null || tail.matches(at + Long.BYTES, headOf(at + Long.BYTES, tail.length)));
  }
}
