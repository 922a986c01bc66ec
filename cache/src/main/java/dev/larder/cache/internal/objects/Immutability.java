package dev.larder.cache.internal.objects;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Decides whether one object can be handed to many callers. When in doubt, it cannot.
public final class Immutability {
  private static final int MAX_OBJECTS = 1000;
  private static final int MAX_DEPTH = 16;
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          URI.class,
          Locale.class,
          Currency.class);

  /// The class that encloses those behind `List.of`, `Set.copyOf` and their kin.
  private static final Class<?> IMMUTABLE_COLLECTIONS = List.of().getClass().getNestHost();

  private int budget = MAX_OBJECTS;

  private Immutability() {}

  public static boolean isDeeplyImmutable(Object value) {
    return new Immutability().check(value, 0);
  }

  /// Whether this is one of the JDK's immutable values, each of which `toString` spells out in
  /// full.
  static boolean isScalar(Object value) {
    return SCALARS.contains(value.getClass())
        || value instanceof Enum
        || ((value instanceof TemporalAccessor
                || value instanceof TemporalAmount
                || value instanceof ZoneId)
            && value.getClass().getPackageName().equals("java.time"));
  }

  private boolean check(@Nullable Object value, int depth) {
    if (value == null || isScalar(value)) {
      return true;
    }
    if (depth > MAX_DEPTH || --budget < 0) {
      return false;
    }
    if (value instanceof Optional<?> optional) {
      return check(optional.orElse(null), depth + 1);
    }
    if (value.getClass().getNestHost() == IMMUTABLE_COLLECTIONS) {
      return value instanceof Map<?, ?> map
          ? checkAll(map.keySet(), depth) && checkAll(map.values(), depth)
          : value instanceof Collection<?> elements && checkAll(elements, depth);
    }
    if (Fields.isPartlyOpaque(value.getClass())) {
      return false;
    }
    for (Field field : Fields.of(value.getClass())) {
      if (!Modifier.isFinal(field.getModifiers())
          || !(field.getType().isPrimitive() || check(Fields.read(field, value), depth + 1))) {
        return false;
      }
    }
    return true;
  }

  private boolean checkAll(Collection<?> elements, int depth) {
    return elements.stream().allMatch(element -> check(element, depth + 1));
  }
}
