package dev.larder.cache.internal.objects;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads the state of application classes. The JDK's own classes are opaque.
public final class Fields {
  private static final ClassValue<List<Field>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          if (isOpaque(type)) {
            return List.of();
          }
          Stream<Field> own =
              Stream.of(type.getDeclaredFields())
                  .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                  .sorted(Comparator.comparing(Field::getName));
          Class<?> parent = type.getSuperclass();
          List<Field> all =
              Stream.concat(parent == null ? Stream.empty() : of(parent).stream(), own).toList();
          all.forEach(Field::trySetAccessible);
          return all;
        }
      };

  private Fields() {}

  public static List<Field> of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  static boolean isOpaque(Class<?> type) {
    return type.isArray()
        || type.isEnum()
        || !type.getModule().isOpen(type.getPackageName(), Fields.class.getModule());
  }

  /// Whether a class keeps some of its state in an opaque parent, as a subclass of `Date` does.
  static boolean isPartlyOpaque(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return isOpaque(type)
        || (parent != null
            && parent != Object.class
            && parent != Record.class
            && isPartlyOpaque(parent));
  }

  /// Whether this is a lambda, or a class that keeps local variables where [#of] does not look.
  static boolean capturesVariables(Class<?> type) {
    return type.isHidden()
        || ((type.isAnonymousClass() || type.isLocalClass())
            && Stream.of(type.getDeclaredFields())
                .anyMatch(field -> field.getName().startsWith("val$")));
  }

  static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException("Cannot read " + field, e);
    }
  }

  static List<@Nullable Object> elementsOf(Object array) {
    var elements = new ArrayList<@Nullable Object>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      elements.add(java.lang.reflect.Array.get(array, i));
    }
    return elements;
  }
}
