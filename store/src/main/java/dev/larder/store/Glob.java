package dev.larder.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/// Redis's glob patterns: `*`, `?`, classes such as `[a-c]` and `[^x]`, and `\` to escape.
///
/// Matching never takes longer than the pattern's length times the text's.
public final class Glob {
  private static final int NO_MATCH = -1;

  private final byte[] pattern;

  /// How many plain bytes the pattern starts with. Most names fail there, so they are compared a
  /// word at a time.
  private final int prefixBytes;

  /// The last word is filled up with zeros.
  private final long[] prefixWords;

  public Glob(byte[] pattern) {
    this.pattern = pattern.clone();
    int plain = 0;
    while (isPlain(plain)) {
      plain++;
    }
    prefixBytes = plain;
    prefixWords = new long[plain / Long.BYTES + 1];
    for (int i = 0; i < plain; i++) {
      prefixWords[i / Long.BYTES] |= (long) at(i) << (i % Long.BYTES * Byte.SIZE);
    }
  }

  /// For a pattern that has one character for each byte.
  public Glob(String pattern) {
    this(pattern.getBytes(ISO_8859_1));
  }

  /// Matches text that has one character for each byte, as [Bytes#text()] gives.
  public boolean matches(String text) {
    try (var buffer = new NativeBuffer()) {
      return matches(buffer.append(text.getBytes(ISO_8859_1)).bytes());
    }
  }

  public boolean matches(Bytes text) {
    if (text.isEmpty()) {
      // As in Redis, where only the lone star's short cut matches an empty name.
      return pattern.length == 0 || (pattern.length == 1 && pattern[0] == '*');
    }
    return startsWithPrefix(text) && matchesAfterPrefix(text);
  }

  /// The pattern, with one character for each byte.
  @Override
  public String toString() {
    return new String(pattern, ISO_8859_1);
  }

  private boolean startsWithPrefix(Bytes text) {
    if (text.length() < prefixBytes) {
      return false;
    }
    long address = text.address();
    int last = prefixWords.length - 1;
    for (int word = 0; word < last; word++, address += Long.BYTES) {
      if (Memory.getLong(address) != prefixWords[word]) {
        return false;
      }
    }
    return Memory.getPartialLong(address, prefixBytes % Long.BYTES) == prefixWords[last];
  }

  private boolean matchesAfterPrefix(Bytes text) {
    int position = prefixBytes;
    int afterStar = NO_MATCH;
    int starEnd = 0;
    for (int index = prefixBytes; index < text.length(); ) {
      if (position < pattern.length && pattern[position] == '*') {
        afterStar = ++position;
        starEnd = index;
        if (position == pattern.length) {
          return true;
        }
        continue;
      }
      position = position < pattern.length ? matchOne(position, text.at(index)) : NO_MATCH;
      if (position != NO_MATCH) {
        index++;
      } else if (afterStar == NO_MATCH) {
        return false;
      } else {
        // Only the latest star needs to take more: it can cover whatever an earlier one would.
        position = afterStar;
        index = ++starEnd;
      }
    }
    while (position < pattern.length && pattern[position] == '*') {
      position++;
    }
    return position == pattern.length;
  }

  private boolean isPlain(int position) {
    return position < pattern.length && "*?[\\".indexOf(at(position)) < 0;
  }

  /// The position after the element at `position` if it matches `character`.
  private int matchOne(int position, int character) {
    int element = at(position);
    if (element == '[') {
      return matchClass(position + 1, character);
    }
    if (element == '\\' && position + 1 < pattern.length) {
      return at(position + 1) == character ? position + 2 : NO_MATCH;
    }
    return element == '?' || element == character ? position + 1 : NO_MATCH;
  }

  private int matchClass(int start, int character) {
    boolean negated = start < pattern.length && pattern[start] == '^';
    boolean listed = false;
    int position = negated ? start + 1 : start;
    while (position < pattern.length && pattern[position] != ']') {
      int first = at(position);
      if (first == '\\' && position + 1 < pattern.length) {
        listed |= at(position + 1) == character;
        position += 2;
      } else if (position + 2 < pattern.length && pattern[position + 1] == '-') {
        int last = at(position + 2);
        listed |= character >= Math.min(first, last) && character <= Math.max(first, last);
        position += 3;
      } else {
        listed |= first == character;
        position++;
      }
    }
    return listed != negated ? Math.min(position + 1, pattern.length) : NO_MATCH;
  }

  private int at(int position) {
    return pattern[position] & 0xFF;
  }
}
