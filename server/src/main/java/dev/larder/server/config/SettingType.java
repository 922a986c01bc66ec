package dev.larder.server.config;

import java.util.function.Function;
import java.util.function.Predicate;

/// How the values of a setting are spelled.
///
/// @param syntax a few words for the manual
/// @param parser throws [SettingException] for text that is no such value
/// @param formatter gives what `CONFIG GET` shows
public record SettingType<T>(
    String syntax, Shape shape, Function<String, T> parser, Function<T, String> formatter) {
  /// How a value stands in a file.
  public enum Shape {
    WORD,
    /// One word that is written back as it was given: `75%` says more than the bytes it came to.
    AMOUNT,
    /// Any number of words, which the parser gets with spaces between them.
    WORDS,
    /// Words that later lines add to. A line with just `""` starts over.
    LINES
  }

  public T parse(String text) {
    return parser.apply(text);
  }

  public String format(T value) {
    return formatter.apply(value);
  }

  /// The same spelling for another Java type. `to` may throw [SettingException].
  public <U> SettingType<U> map(Function<T, U> to, Function<U, T> from) {
    return new SettingType<>(syntax, shape, parser.andThen(to), from.andThen(formatter));
  }

  /// Refuses the values that fail a test.
  public SettingType<T> requiring(Predicate<T> test, String reason) {
    return map(
        value -> {
          if (!test.test(value)) {
            throw new SettingException(reason);
          }
          return value;
        },
        value -> value);
  }

  public SettingType<T> shown(String newSyntax) {
    return new SettingType<>(newSyntax, shape, parser, formatter);
  }

  public SettingType<T> shaped(Shape newShape) {
    return new SettingType<>(syntax, newShape, parser, formatter);
  }

  boolean takesManyWords() {
    return shape == Shape.WORDS || shape == Shape.LINES;
  }
}
