package dev.larder.server.config;

import dev.larder.server.config.SettingType.Shape;
import dev.larder.store.Decimal;
import java.math.BigInteger;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The types that many settings share, with Redis's errors.
public final class Types {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9][0-9]*");
  private static final Pattern SIZE =
      Pattern.compile("([0-9]+)([kmg]?)(b?)", Pattern.CASE_INSENSITIVE);
  private static final Pattern PERCENTAGE = Pattern.compile("[0-9]{1,9}%");

  /// Any bytes.
  public static final SettingType<String> TEXT =
      new SettingType<>("text", Shape.WORD, text -> text, text -> text);

  /// A path, or empty for none.
  public static final SettingType<String> PATH =
      TEXT.map(Types::path, ByteText::encode).shown("path");

  public static final SettingType<List<String>> WORDS =
      new SettingType<>("words", Shape.WORDS, Types::words, words -> String.join(" ", words));

  public static final SettingType<Boolean> YES_NO =
      new SettingType<>("yes, no", Shape.WORD, Types::yesOrNo, yes -> yes ? "yes" : "no");

  public static final SettingType<Integer> NATURAL = integer(0, Integer.MAX_VALUE);
  public static final SettingType<Integer> POSITIVE = integer(1, Integer.MAX_VALUE);
  public static final SettingType<Integer> PORT = integer(0, 0xFFFF);
  public static final SettingType<Long> COUNT = number(0, Long.MAX_VALUE);
  public static final SettingType<Long> BYTES = bytes(0);

  private Types() {}

  public static SettingType<Integer> integer(int least, int most) {
    return number(least, most).map(Long::intValue, Integer::longValue);
  }

  public static SettingType<Long> number(long least, long most) {
    String syntax =
        most < Integer.MAX_VALUE
            ? least + " to " + most
            : least > Integer.MIN_VALUE ? least + " or more" : "integer";
    return new SettingType<>(
        syntax, Shape.WORD, text -> within(wholeNumber(text), least, most), String::valueOf);
  }

  /// A number of bytes, with a unit or without.
  public static SettingType<Long> bytes(long least) {
    return bytes(least, Long.MAX_VALUE);
  }

  public static SettingType<Long> bytes(long least, long most) {
    return new SettingType<>(
        "size", Shape.AMOUNT, text -> within(size(text), least, most), String::valueOf);
  }

  /// The name of a file or a folder, which must not lead out of the folder that holds it.
  ///
  /// @param kind what Redis's error calls such a name
  public static SettingType<String> nameInFolder(String setting, String kind) {
    return PATH.requiring(
            name -> !name.contains("/") && !name.contains("\\"),
            setting + " can't be a path, just a " + kind)
        .requiring(name -> !name.isEmpty(), setting + " can't be empty");
  }

  /// The number in text such as `75%`, if it has that form.
  public static OptionalInt percentage(String text) {
    if (!PERCENTAGE.matcher(text).matches()) {
      return OptionalInt.empty();
    }
    int percent = Integer.parseInt(text, 0, text.length() - 1, 10);
    if (percent > 100) {
      throw new SettingException("percentage argument must be less or equal to 100");
    }
    return OptionalInt.of(percent);
  }

  /// One of some words, in any letter case.
  public static SettingType<String> oneOf(String... words) {
    return choice(List.of(words), word -> word);
  }

  /// A constant, spelled in lower case with hyphens.
  public static <E extends Enum<E>> SettingType<E> oneOf(Class<E> type) {
    return choice(
        List.of(type.getEnumConstants()),
        constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  public static <T> SettingType<T> choice(List<T> values, Function<T, String> spelling) {
    List<String> words = values.stream().map(spelling).toList();
    String listed = String.join(", ", words);
    return new SettingType<>(
        listed,
        Shape.WORD,
        text -> {
          int index = words.indexOf(text.toLowerCase(Locale.ROOT));
          if (index < 0) {
            throw new SettingException(
                "argument(s) must be one of the following: " + listed,
                Spelling.suggest(text, words));
          }
          return values.get(index);
        },
        spelling);
  }

  private static String path(String text) {
    String path = ByteText.decode(text);
    try {
      var _ = Path.of(path);
      return path;
    } catch (InvalidPathException e) {
      throw new SettingException(e.getReason());
    }
  }

  private static List<String> words(String text) {
    return Stream.of(text.split(" ")).filter(word -> !word.isEmpty()).toList();
  }

  private static boolean yesOrNo(String text) {
    if (!text.equalsIgnoreCase("yes") && !text.equalsIgnoreCase("no")) {
      throw new SettingException("argument must be 'yes' or 'no'");
    }
    return text.equalsIgnoreCase("yes");
  }

  private static BigInteger wholeNumber(String text) {
    if (text.length() <= Decimal.MAX_LENGTH && WHOLE_NUMBER.matcher(text).matches()) {
      var number = new BigInteger(text);
      if (number.bitLength() < Long.SIZE) {
        return number;
      }
    }
    throw new SettingException("argument couldn't be parsed into an integer");
  }

  private static BigInteger size(String text) {
    Matcher size = SIZE.matcher(text);
    if (text.length() > 2 * Decimal.MAX_LENGTH || !size.matches()) {
      throw new SettingException(
          "argument must be a memory value",
          "Write a whole number and a unit, such as 1536mb. The units are k, kb, m, mb, g and gb.");
    }
    String prefix = size.group(2).toLowerCase(Locale.ROOT);
    int power = prefix.isEmpty() ? 0 : "kmg".indexOf(prefix) + 1;
    BigInteger base = BigInteger.valueOf(size.group(3).isEmpty() ? 1000 : 1024);
    return new BigInteger(size.group(1)).multiply(base.pow(power));
  }

  private static long within(BigInteger number, long least, long most) {
    if (number.bitLength() >= Long.SIZE
        || number.longValue() < least
        || number.longValue() > most) {
      throw new SettingException(
          "argument must be between " + least + " and " + most + " inclusive");
    }
    return number.longValue();
  }
}
