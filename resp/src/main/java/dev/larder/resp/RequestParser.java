package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the requests in one connection's bytes: arrays of bulk strings, and inline lines.
public final class RequestParser {
  public static final long INCOMPLETE = 0;

  private static final int LONGEST_LINE = 64 << 10;
  private static final int MOST_WORDS_UNAUTHENTICATED = 10;
  private static final int LONGEST_WORD_UNAUTHENTICATED = 16 << 10;
  private static final int CRLF_BYTES = 2;

  private long longestWord;
  private boolean authenticated;

  /// The number on the header line last read.
  private long number;

  // How far an incomplete request was found sound, so that a long one is not read over and over.
  private long checkedBytes;
  private long uncheckedWords;

  /// Sets the limits for the requests that follow.
  public void limit(long longestWord, boolean authenticated) {
    this.longestWord = Math.min(longestWord, Integer.MAX_VALUE);
    this.authenticated = authenticated;
  }

  /// Adds the request at `start` to `requests`, unless it is empty, and returns the address after
  /// it.
  ///
  /// After [#INCOMPLETE], call again with the same request, wherever it has been moved, or
  /// [#reset].
  ///
  /// @throws ProtocolException if the bytes are not a request, or exceed a limit
  public long parse(long start, long end, Requests requests) {
    if (Memory.getByte(start) != '*') {
      return parseInline(start, end, requests);
    }
    if (uncheckedWords > 0
        && readWords(start, start + checkedBytes, end, uncheckedWords, null) == INCOMPLETE) {
      return INCOMPLETE;
    }
    reset();
    long at = readHeader(start, end, "too big mbulk count string");
    if (at == INCOMPLETE) {
      return INCOMPLETE;
    }
    if (number == Decimal.INVALID || number > Integer.MAX_VALUE) {
      throw new ProtocolException("invalid multibulk length");
    }
    if (!authenticated && number > MOST_WORDS_UNAUTHENTICATED) {
      throw new ProtocolException("unauthenticated multibulk length");
    }
    if (number <= 0) {
      return at;
    }
    at = readWords(start, at, end, number, requests);
    if (at == INCOMPLETE) {
      requests.dropUnfinished();
    } else {
      requests.endRequest();
    }
    return at;
  }

  /// Forgets an incomplete request, so that parsing can start again from an earlier one.
  public void reset() {
    uncheckedWords = 0;
  }

  private long readWords(long start, long from, long end, long count, @Nullable Requests requests) {
    long at = from;
    for (long left = count; left > 0; left--) {
      long word = readHeader(at, end, "too big bulk count string");
      if (word != INCOMPLETE) {
        checkWordHeader(at);
      }
      if (word == INCOMPLETE || end - word < number + CRLF_BYTES) {
        checkedBytes = at - start;
        uncheckedWords = left;
        return INCOMPLETE;
      }
      if (requests != null) {
        requests.addWord(word, (int) number);
      }
      at = word + number + CRLF_BYTES;
    }
    return at;
  }

  private void checkWordHeader(long header) {
    int marker = Memory.getUnsignedByte(header);
    if (marker != '$') {
      throw new ProtocolException("expected '$', got '" + (char) marker + "'");
    }
    if (number < 0 || number > longestWord) {
      throw new ProtocolException("invalid bulk length");
    }
    if (!authenticated && number > LONGEST_WORD_UNAUTHENTICATED) {
      throw new ProtocolException("unauthenticated bulk length");
    }
  }

  /// Reads a line such as `$12` into [#number], and returns the address after it.
  private long readHeader(long at, long end, String tooLong) {
    if (end - at >= 5) {
      // Nearly every header has one digit or two.
      int line = Memory.getInt(at);
      int first = (line >>> 8 & 0xFF) - '0';
      int second = (line >>> 16 & 0xFF) - '0';
      if (first >= 0 && first <= 9 && second == '\r' - '0') {
        number = first;
        return at + 4;
      }
      if (first >= 1 && first <= 9 && second >= 0 && second <= 9 && line >>> 24 == '\r') {
        number = first * 10L + second;
        return at + 5;
      }
    }
    long lineEnd = find('\r', at, end, tooLong);
    if (lineEnd == INCOMPLETE || end - lineEnd < CRLF_BYTES) {
      return INCOMPLETE;
    }
    number = lineEnd == at ? Decimal.INVALID : Decimal.parse(at + 1, lineEnd - at - 1);
    return lineEnd + CRLF_BYTES;
  }

  private static long parseInline(long start, long end, Requests requests) {
    long lineEnd = find('\n', start, end, "too big inline request");
    if (lineEnd == INCOMPLETE) {
      return INCOMPLETE;
    }
    List<String> words =
        Words.split(new String(Memory.getBytes(start, (int) (lineEnd - start)), ISO_8859_1))
            .orElseThrow(() -> new ProtocolException("unbalanced quotes in request"));
    if (!words.isEmpty()) {
      requests.add(words);
    }
    return lineEnd + 1;
  }

  private static long find(char terminator, long from, long end, String tooLong) {
    for (long at = from; at < end; at++) {
      if (Memory.getByte(at) == terminator) {
        return at;
      }
      if (at - from >= LONGEST_LINE) {
        throw new ProtocolException(tooLong);
      }
    }
    return INCOMPLETE;
  }
}
