package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/// A reply as a client reads it.
///
/// @param marker the protocol's first byte for it, such as `+`, `$` or `*`
/// @param text a scalar's content; null for an aggregate, and for each protocol's nulls
/// @param elements an aggregate's parts; a map's keys and values alternate
public record Reply(char marker, @Nullable String text, @Nullable List<Reply> elements) {
  /// Reads one reply. The stream should be buffered.
  public static Reply read(InputStream in) throws IOException {
    String line = readLine(in);
    if (line.isEmpty()) {
      throw notAReply(line);
    }
    char marker = line.charAt(0);
    String rest = line.substring(1);
    return switch (marker) {
      case '+', '-', ':', ',', '#', '(' -> new Reply(marker, rest, null);
      case '_' -> new Reply(marker, null, null);
      case '$', '=', '!' ->
          new Reply(marker, rest.equals("-1") ? null : readBlob(in, size(line)), null);
      case '*', '~', '>' ->
          new Reply(marker, null, rest.equals("-1") ? null : readAll(in, size(line)));
      case '%' -> new Reply(marker, null, readAll(in, 2L * size(line)));
      default -> throw notAReply(line);
    };
  }

  public boolean isError() {
    return marker == '-' || marker == '!';
  }

  public boolean isNull() {
    return text == null && elements == null;
  }

  public String asText() {
    return requireNonNull(text, () -> "Not a scalar: " + this);
  }

  public long asLong() {
    return Long.parseLong(asText());
  }

  public List<Reply> asList() {
    return requireNonNull(elements, () -> "Not an aggregate: " + this);
  }

  /// The value after a name, in a map or in the array that RESP2 makes of one.
  public Reply field(String name) {
    List<Reply> parts = asList();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      if (name.equals(parts.get(i).text)) {
        return parts.get(i + 1);
      }
    }
    throw new NoSuchElementException("No " + name + " in " + this);
  }

  /// A map of scalars, or an array in which names and values alternate.
  public Map<String, String> asFields() {
    var fields = new LinkedHashMap<String, String>();
    for (int i = 0; i < asList().size(); i += 2) {
      fields.put(asList().get(i).asText(), asList().get(i + 1).asText());
    }
    return fields;
  }

  /// One line that keeps every distinction of the wire, such as `+OK`, `:1`, `"text"`, `$nil` or
  /// `*[:1, :2]`.
  @Override
  public String toString() {
    if (elements != null) {
      return marker + elements.toString();
    }
    if (text == null) {
      return marker + "nil";
    }
    return switch (marker) {
      case '$' -> Words.quote(text);
      case '=', '!' -> marker + Words.quote(text);
      default -> marker + text;
    };
  }

  /// The number after a header's marker.
  private static int size(String line) throws IOException {
    try {
      int size = Integer.parseInt(line, 1, line.length(), 10);
      if (size < 0) {
        throw notAReply(line);
      }
      return size;
    } catch (NumberFormatException e) {
      throw notAReply(line);
    }
  }

  private static IOException notAReply(String line) {
    return new IOException("Not a RESP reply: " + Words.quote(line));
  }

  private static List<Reply> readAll(InputStream in, long count) throws IOException {
    var replies = new ArrayList<Reply>();
    while (replies.size() < count) {
      replies.add(read(in));
    }
    return replies;
  }

  private static String readBlob(InputStream in, int length) throws IOException {
    String blob = new String(in.readNBytes(length), ISO_8859_1);
    in.skipNBytes(2);
    return blob;
  }

  private static String readLine(InputStream in) throws IOException {
    var line = new StringBuilder();
    for (int next = in.read(); next != '\r'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      line.append((char) next);
    }
    in.skipNBytes(1);
    return line.toString();
  }
}
