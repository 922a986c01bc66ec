package dev.larder.resp;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/// A line of words, as inline requests and configuration files spell it.
///
/// Spaces separate words. Inside double quotes `\n`, `\r`, `\t`, `\b`, `\a` and `\xFF` stand for
/// bytes, and a backslash escapes any other character. Inside single quotes only `\'` is special.
public final class Words {
  private static final String ESCAPES = "nrtba";
  private static final String ESCAPED = "\n\r\t\b\007";

  private final String line;
  private final StringBuilder word = new StringBuilder();
  private int at;

  private Words(String line) {
    this.line = line;
  }

  /// The words of a line; or nothing, if a quote is left open or runs into the next word.
  public static Optional<List<String>> split(String line) {
    return new Words(line).split();
  }

  /// Spells a word in double quotes and printable ASCII, so that [#split] gives it back.
  public static String quote(String word) {
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < word.length(); i++) {
      char character = word.charAt(i);
      int escape = ESCAPED.indexOf(character);
      if (escape >= 0) {
        quoted.append('\\').append(ESCAPES.charAt(escape));
      } else if (character < ' ' || character > '~') {
        quoted.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
      } else {
        quoted.append(character == '"' || character == '\\' ? "\\" : "").append(character);
      }
    }
    return quoted.append('"').toString();
  }

  private Optional<List<String>> split() {
    var words = new ArrayList<String>();
    while (at < line.length()) {
      if (atBoundary()) {
        at++;
      } else if (readWord()) {
        words.add(word.toString());
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(words);
  }

  private boolean readWord() {
    word.setLength(0);
    while (!atBoundary()) {
      char character = line.charAt(at++);
      if (character == '"' || character == '\'') {
        return readQuoted(character);
      }
      word.append(character);
    }
    return true;
  }

  private boolean readQuoted(char quote) {
    while (at < line.length()) {
      char character = line.charAt(at++);
      if (character == quote) {
        return atBoundary();
      }
      boolean escapes =
          character == '\\' && at < line.length() && (quote == '"' || line.charAt(at) == quote);
      word.append(escapes ? readEscape() : character);
    }
    return false;
  }

  private char readEscape() {
    char character = line.charAt(at++);
    if (character == 'x'
        && at + 1 < line.length()
        && HexFormat.isHexDigit(line.charAt(at))
        && HexFormat.isHexDigit(line.charAt(at + 1))) {
      at += 2;
      return (char) HexFormat.fromHexDigits(line, at - 2, at);
    }
    int escape = ESCAPES.indexOf(character);
    return escape < 0 ? character : ESCAPED.charAt(escape);
  }

  private boolean atBoundary() {
    return at == line.length() || " \t\n\r\f\013".indexOf(line.charAt(at)) >= 0;
  }
}
