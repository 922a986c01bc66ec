package dev.larder.lua.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.lua.LuaError;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.floating.DoubleParser;
import java.util.HexFormat;

/// Splits a JSON text into tokens. Strings are unescaped in place, so the text is used up.
final class JsonTokens {
  static final String ESCAPES = "\"\\/bfnrt";
  static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private static final int UNICODE_ESCAPE_BYTES = 6;

  /// Errors spell these names.
  enum Token {
    OBJ_BEGIN,
    OBJ_END,
    ARR_BEGIN,
    ARR_END,
    STRING,
    NUMBER,
    BOOLEAN,
    NULL,
    COLON,
    COMMA,
    END,
    ERROR
  }

  // The value of the last token, by its type.
  final Bytes string = new Bytes();
  double number;
  boolean truth;

  private final Bytes text;
  private final boolean lenientNumbers;
  private int at;
  private int tokenStart;
  private int unescapedEnd;
  private String problem = "";

  /// @param lenientNumbers whether to take what C's `strtod` does: `+1`, `01`, `0x1`, `inf`, `nan`
  JsonTokens(Bytes text, boolean lenientNumbers) {
    this.text = text;
    this.lenientNumbers = lenientNumbers;
    if (text.length() >= 2 && (text.at(0) == 0 || text.at(1) == 0)) {
      throw new LuaError("JSON parser does not support UTF-16 or UTF-32");
    }
  }

  int offset() {
    return at;
  }

  Token next() {
    int first = peek(0);
    for (; first == ' ' || first == '\t' || first == '\n' || first == '\r'; first = peek(0)) {
      at++;
    }
    tokenStart = at;
    return switch (first) {
      case 0 -> Token.END;
      case '{' -> take(1, Token.OBJ_BEGIN);
      case '}' -> take(1, Token.OBJ_END);
      case '[' -> take(1, Token.ARR_BEGIN);
      case ']' -> take(1, Token.ARR_END);
      case ':' -> take(1, Token.COLON);
      case ',' -> take(1, Token.COMMA);
      case '"' -> readString();
      default -> first == '-' || isDigit(first) ? readNumber() : readWord();
    };
  }

  LuaError unexpected(Token found, String expected) {
    String description = found == Token.ERROR ? problem : "T_" + found;
    return new LuaError(
        "Expected " + expected + " but found " + description + " at character " + (tokenStart + 1));
  }

  private Token readWord() {
    truth = followsExactly("true");
    if (truth || followsExactly("false")) {
      return take(truth ? 4 : 5, Token.BOOLEAN);
    }
    if (followsExactly("null")) {
      return take(4, Token.NULL);
    }
    return lenientNumbers && isIrregularNumber() ? readNumber() : fail("invalid token");
  }

  private boolean isIrregularNumber() {
    int sign = peek(0) == '-' ? 1 : 0;
    if (isDigit(peek(sign))) {
      return peek(sign) == '0' && (isDigit(peek(sign + 1)) || follows("0x", sign));
    }
    return peek(0) == '+' || follows("inf", sign) || follows("nan", sign);
  }

  private Token readNumber() {
    if (!lenientNumbers && isIrregularNumber()) {
      return fail("invalid number");
    }
    int sign = peek(0) == '-' || peek(0) == '+' ? 1 : 0;
    if (follows("nan", sign)) {
      number = Double.NaN;
      return take(sign + 3, Token.NUMBER);
    }
    int length = numberEnd(sign);
    number =
        follows("0x", sign)
            ? DoubleParser.parse(string.moveTo(text.address() + at, length))
            : DoubleParser.parseSaturating(text.address() + at, length);
    return length == sign || Double.isNaN(number)
        ? fail("invalid number")
        : take(length, Token.NUMBER);
  }

  private int numberEnd(int start) {
    if (follows("inf", start)) {
      return start + (follows("infinity", start) ? 8 : 3);
    }
    int end = start;
    if (follows("0x", start) && HexFormat.isHexDigit(peek(start + 2))) {
      for (end += 2; HexFormat.isHexDigit(peek(end)); ) {
        end++;
      }
      return end;
    }
    end = digitsEnd(end);
    end = peek(end) == '.' ? digitsEnd(end + 1) : end;
    int exponent = end + (peek(end + 1) == '-' || peek(end + 1) == '+' ? 2 : 1);
    return follows("e", end) && isDigit(peek(exponent)) ? digitsEnd(exponent) : end;
  }

  private int digitsEnd(int start) {
    int end = start;
    while (isDigit(peek(end))) {
      end++;
    }
    return end;
  }

  private Token readString() {
    int start = ++at;
    unescapedEnd = start;
    for (int character; (character = peek(0)) != '"'; ) {
      if (character == 0) {
        return fail("unexpected end of string");
      } else if (character != '\\') {
        emit(character);
        at++;
      } else if (peek(1) == 'u') {
        if (!readUnicodeEscape()) {
          return fail("invalid unicode escape code");
        }
      } else if (ESCAPES.indexOf(peek(1)) >= 0) {
        emit(ESCAPED.charAt(ESCAPES.indexOf(peek(1))));
        at += 2;
      } else {
        return fail("invalid escape code");
      }
    }
    string.moveTo(text.address() + start, unescapedEnd - start);
    return take(1, Token.STRING);
  }

  private boolean readUnicodeEscape() {
    int codePoint = codeUnit(0);
    if (codePoint < 0 || Character.isLowSurrogate((char) codePoint)) {
      return false;
    }
    if (Character.isHighSurrogate((char) codePoint)) {
      int low = codeUnit(UNICODE_ESCAPE_BYTES);
      if (!Character.isLowSurrogate((char) low)) {
        return false;
      }
      codePoint = Character.toCodePoint((char) codePoint, (char) low);
    }
    at += UNICODE_ESCAPE_BYTES * Character.charCount(codePoint);
    for (byte part : Character.toString(codePoint).getBytes(UTF_8)) {
      emit(part);
    }
    return true;
  }

  /// The value of the escape that starts so far ahead, or -1.
  private int codeUnit(int ahead) {
    if (peek(ahead) != '\\' || peek(ahead + 1) != 'u') {
      return -1;
    }
    int unit = 0;
    for (int i = ahead + 2; i < ahead + UNICODE_ESCAPE_BYTES; i++) {
      if (!HexFormat.isHexDigit(peek(i))) {
        return -1;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(peek(i));
    }
    return unit;
  }

  private void emit(int character) {
    Memory.putByte(text.address() + unescapedEnd++, character);
  }

  private boolean followsExactly(String word) {
    return follows(word, 0, 0);
  }

  /// In any letter case.
  private boolean follows(String word, int ahead) {
    return follows(word, ahead, 'a' - 'A');
  }

  private boolean follows(String word, int ahead, int caseBit) {
    for (int i = 0; i < word.length(); i++) {
      int character = peek(ahead + i);
      if ((character >= 'A' ? character | caseBit : character) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /// 0 past the end.
  private int peek(int ahead) {
    return ahead < text.length() - at ? Memory.getUnsignedByte(text.address() + at + ahead) : 0;
  }

  private Token take(int bytes, Token token) {
    at += bytes;
    return token;
  }

  private Token fail(String description) {
    problem = description;
    tokenStart = at;
    return Token.ERROR;
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }
}
