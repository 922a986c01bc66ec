package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Spells any bytes as text that is safe to show and leads back to them. UTF-8 stays as it is, but
/// for what is invisible or could steer a terminal: such bytes become `\xNN`, and a backslash `\\`.
public final class Legible {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|\\\\)");
  private static final Pattern UNSEEN = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");
  private static final HexFormat HEX = HexFormat.of().withPrefix("\\x");

  private Legible() {}

  /// Takes one character for each byte.
  public static String spell(String bytes) {
    var text = new StringBuilder();
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes.getBytes(ISO_8859_1));
    CharBuffer run = CharBuffer.allocate(bytes.length());
    while (in.hasRemaining()) {
      boolean malformed = decoder.decode(in, run.clear(), true).isError();
      text.append(escape(run.flip().toString()));
      if (malformed) {
        HEX.formatHex(text, new byte[] {in.get()});
      }
    }
    return text.toString();
  }

  /// Undoes [#spell]. A backslash that starts no escape stands for itself.
  public static String bytesOf(String text) {
    return ESCAPE
        .matcher(new String(text.getBytes(UTF_8), ISO_8859_1))
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? "\\"
                        : Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  private static String escape(String text) {
    return UNSEEN
        .matcher(text.replace("\\", "\\\\"))
        .replaceAll(
            unseen -> Matcher.quoteReplacement(HEX.formatHex(unseen.group().getBytes(UTF_8))));
  }
}
