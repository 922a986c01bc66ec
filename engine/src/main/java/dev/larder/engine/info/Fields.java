package dev.larder.engine.info;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/// The fields of one section. A name that is put again keeps its place and takes the new value.
public final class Fields {
  private static final String UNITS = "BKMGTP";

  private final Map<String, Object> values = new LinkedHashMap<>();

  Fields() {}

  public void put(String name, long value) {
    values.put(name, value);
  }

  public void put(String name, boolean value) {
    put(name, value ? 1 : 0);
  }

  /// A line break in `value` would start a field of its own.
  public void put(String name, String value) {
    values.put(name, value.replace('\r', ' ').replace('\n', ' '));
  }

  public void putFraction(String name, double value) {
    values.put(name, decimal(value, 2));
  }

  /// Puts a size, and the same as `name_human`.
  public void putBytes(String name, long bytes) {
    put(name, bytes);
    put(name + "_human", human(bytes));
  }

  /// A field's value so far, or an empty text.
  public String text(String name) {
    return String.valueOf(values.getOrDefault(name, ""));
  }

  /// Drops the fields so far.
  public void clear() {
    values.clear();
  }

  /// A whole number that was put, if one was.
  public OptionalLong number(String name) {
    return values.get(name) instanceof Long number ? OptionalLong.of(number) : OptionalLong.empty();
  }

  /// A finite number with a fixed number of decimals.
  public static String decimal(double value, int places) {
    return BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_EVEN).toPlainString();
  }

  /// A size such as `512B` or `1.50M`.
  public static String human(long bytes) {
    int unit =
        Math.min((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10, UNITS.length() - 1);
    return decimal((double) bytes / (1L << (10 * unit)), unit == 0 ? 0 : 2) + UNITS.charAt(unit);
  }

  /// Moves the fields to `text`, starting with those that `order` names.
  void drainTo(StringBuilder text, List<String> order) {
    for (String name : order) {
      Object value = values.remove(name);
      if (value != null) {
        append(text, name, value);
      }
    }
    values.forEach((name, value) -> append(text, name, value));
  }

  private static void append(StringBuilder text, String name, Object value) {
    text.append(name).append(':').append(value).append("\r\n");
  }
}
