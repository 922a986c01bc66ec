package dev.larder.engine.settings;

import java.util.Optional;

/// A value of `notify-keyspace-events`: a set of letters.
///
/// @param bits one for each letter, by its place in [#LETTERS]
public record EventClasses(int bits) {
  public static final EventClasses NONE = new EventClasses(0);
  public static final char BY_KEY = 'K';
  public static final char BY_EVENT = 'E';

  /// What `A` stands for.
  private static final String ALL = "g$lshzxetd";

  private static final String LETTERS = ALL + "nKEm";

  /// Empty if a letter is unknown.
  public static Optional<EventClasses> parse(String text) {
    int bits = 0;
    for (char letter : text.replace("A", ALL).toCharArray()) {
      if (bit(letter) == 0) {
        return Optional.empty();
      }
      bits |= bit(letter);
    }
    return Optional.of(new EventClasses(bits));
  }

  public boolean has(char letter) {
    return bits != 0 && (bits & bit(letter)) != 0;
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    LETTERS.chars().filter(letter -> has((char) letter)).forEach(text::appendCodePoint);
    return text.toString().replace(ALL, "A");
  }

  private static int bit(char letter) {
    int place = LETTERS.indexOf(letter);
    return place < 0 ? 0 : 1 << place;
  }
}
