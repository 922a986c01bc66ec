package dev.larder.engine.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.Sha;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// The 40 hexadecimal digits of a SHA-1, in lower case, eight to a word.
record Digest(long first, long second, long third, long fourth, long fifth) {
  static final int DIGITS = 40;

  private static final long LETTER_BITS = 0x4040_4040_4040_4040L;

  /// Reads a word of [#DIGITS] bytes, in any letter case.
  static Digest read(Bytes word) {
    return new Digest(
        lowerCase(word, 0),
        lowerCase(word, 1),
        lowerCase(word, 2),
        lowerCase(word, 3),
        lowerCase(word, 4));
  }

  static Digest parse(String digits) {
    ByteBuffer words = ByteBuffer.wrap(digits.getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
    return new Digest(
        words.getLong(), words.getLong(), words.getLong(), words.getLong(), words.getLong());
  }

  static String digitsOf(Bytes content) {
    return Sha.sha1(content.toArray());
  }

  private static long lowerCase(Bytes word, int index) {
    long digits = Memory.getLong(word.address() + (long) index * Long.BYTES);
    return digits | (digits & LETTER_BITS) >>> 1;
  }
}
