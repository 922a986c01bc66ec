package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/// Converts between Java's text and text that has one character for each byte of its UTF-8.
public final class ByteText {
  private ByteText() {}

  public static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  public static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
