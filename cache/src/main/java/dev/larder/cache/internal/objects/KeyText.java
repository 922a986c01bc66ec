package dev.larder.cache.internal.objects;

import java.math.BigInteger;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Spells a key so that different keys never look alike, and equal keys do in every process.
///
///     42     "42"     ["a:b","c"]     com.shop.Sku(7,"red")     java.time.LocalDate"2030-01-01"
///
/// Whole numbers are one key whatever their width, so that `evict(1)` reaches the entry of `1L`.
public final class KeyText {
  private static final int MAX_DEPTH = 16;

  private KeyText() {}

  /// Spells a key.
  ///
  /// @throws IllegalArgumentException if the key has no state that can be read
  public static String of(Object key) {
    return spell(key, 0);
  }

  @SuppressWarnings("JavaUtilDate") // The key is the user's.
  private static String spell(@Nullable Object key, int depth) {
    if (key == null
        || key instanceof Long
        || key instanceof Integer
        || key instanceof Short
        || key instanceof Byte
        || key instanceof BigInteger
        || key instanceof Boolean
        || key instanceof UUID) {
      return String.valueOf(key);
    }
    if (key instanceof String text) {
      return quote(text);
    }
    if (key instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getName() + quote(constant.name());
    }
    if (Immutability.isScalar(key)) {
      return key.getClass().getName() + quote(key.toString());
    }
    if (key instanceof Date date) {
      return "java.util.Date"
          + quote(
              date.getTime()
                  + (date instanceof java.sql.Timestamp exact ? "." + exact.getNanos() : ""));
    }
    if (key instanceof Class<?> type) {
      return "java.lang.Class" + quote(type.getName());
    }
    if (depth == MAX_DEPTH) {
      throw unusable(key, "is nested too deeply, or refers to itself");
    }
    return spellParts(key, depth + 1);
  }

  private static String spellParts(Object key, int depth) {
    if (key instanceof Set<?> set) {
      return join("{", set.stream().map(element -> spell(element, depth)).sorted(), "}");
    }
    if (key instanceof Map<?, ?> map) {
      return join(
          "<",
          map.entrySet().stream()
              .map(pair -> spell(pair.getKey(), depth) + "=" + spell(pair.getValue(), depth))
              .sorted(),
          ">");
    }
    if (key instanceof Collection<?> || key.getClass().isArray()) {
      Collection<?> elements =
          key instanceof Collection<?> collection ? collection : Fields.elementsOf(key);
      return join("[", elements.stream().map(element -> spell(element, depth)), "]");
    }
    if (key instanceof Optional<?> optional) {
      return "java.util.Optional(" + spell(optional.orElse(null), depth) + ")";
    }
    if (Fields.isPartlyOpaque(key.getClass()) || Fields.capturesVariables(key.getClass())) {
      throw unusable(key, "has state that cannot be read");
    }
    Stream<String> fields = KeyFields.of(key).stream().map(value -> spell(value, depth));
    return join(key.getClass().getName() + "(", fields, ")");
  }

  private static String join(String open, Stream<String> parts, String close) {
    return parts.collect(Collectors.joining(",", open, close));
  }

  private static String quote(String text) {
    var quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c == 0 || Character.isSurrogate(c)) {
        // UTF-8 would turn any lone surrogate into '?', and SQL text columns refuse NUL.
        quoted.append("\\u%04x".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  static IllegalArgumentException unusable(Object key, String reason) {
    return new IllegalArgumentException(
        "A %s cannot be a cache key: it %s. Use strings, numbers, or records and lists of them."
            .formatted(key.getClass().getName(), reason));
  }
}
