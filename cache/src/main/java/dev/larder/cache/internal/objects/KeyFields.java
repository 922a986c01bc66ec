package dev.larder.cache.internal.objects;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the state of a key that its `equals` compares, by trying it on simpler copies. What is
/// left describes a key equal to the given one, so simplifying never makes two keys collide.
final class KeyFields {
  /// How to copy each class that has an `equals` of its own.
  private static final ClassValue<Optional<Constructor<?>>> COPIERS =
      new ClassValue<>() {
        @Override
        protected Optional<Constructor<?>> computeValue(Class<?> type) {
          try {
            return hasOwnEquals(type) ? Optional.of(copierOf(type)) : Optional.empty();
          } catch (ReflectiveOperationException e) {
            throw cannotCopy(type, e);
          }
        }
      };

  private final Object key;
  private final List<Field> fields;
  private final List<@Nullable Object> values = new ArrayList<>();

  private KeyFields(Object key) {
    this.key = key;
    fields = Fields.of(key.getClass());
    fields.forEach(field -> values.add(Fields.read(field, key)));
  }

  /// The values of the fields that are not transient. Those that `equals` ignores are blank, and
  /// text whose case it ignores is in lower case.
  static List<@Nullable Object> of(Object key) {
    var state = new KeyFields(key);
    COPIERS.get(key.getClass()).ifPresent(state::simplify);
    for (int i = state.fields.size() - 1; i >= 0; i--) {
      if (Fields.isTransient(state.fields.get(i))) {
        state.values.remove(i);
      }
    }
    return state.values;
  }

  private void simplify(Constructor<?> copier) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (tryValue(copier, i, blank(field.getType()))) {
        continue;
      }
      if (Fields.isTransient(field) && equalsCopy(copier)) {
        throw KeyText.unusable(key, "compares the transient field " + field.getName());
      }
      if (values.get(i) instanceof String text) {
        tryValue(copier, i, text.toLowerCase(Locale.ROOT));
      }
    }
  }

  /// Keeps the value if `equals` cannot tell it from the field's own.
  private boolean tryValue(Constructor<?> copier, int index, @Nullable Object simpler) {
    Object own = values.set(index, simpler);
    boolean same = Objects.equals(simpler, own) || equalsCopy(copier);
    if (!same) {
      values.set(index, own);
    }
    return same;
  }

  private boolean equalsCopy(Constructor<?> copier) {
    try {
      return key.equals(copy(copier));
    } catch (ReflectiveOperationException e) {
      throw cannotCopy(key.getClass(), e);
    } catch (RuntimeException e) {
      return false; // It stumbled over the blank field, so it does read it.
    }
  }

  private Object copy(Constructor<?> copier) throws ReflectiveOperationException {
    if (key instanceof Record) {
      return copier.newInstance(
          Stream.of(key.getClass().getRecordComponents())
              .map(part -> values.get(indexOf(part.getName())))
              .toArray());
    }
    Object copy = copier.newInstance();
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).set(copy, values.get(i));
    }
    return copy;
  }

  private int indexOf(String name) {
    return fields.stream().map(Field::getName).toList().indexOf(name);
  }

  private static @Nullable Object blank(Class<?> type) {
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
  }

  /// The `equals` that the compiler gives a record is final, and compares every field.
  private static boolean hasOwnEquals(Class<?> type) throws NoSuchMethodException {
    var equals = type.getMethod("equals", Object.class);
    return equals.getDeclaringClass() != Object.class
        && !(type.isRecord() && Modifier.isFinal(equals.getModifiers()));
  }

  private static Constructor<?> copierOf(Class<?> type) throws ReflectiveOperationException {
    if (type.isRecord()) {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Stream.of(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical;
    }
    // The JDK's way for libraries to skip a class's constructors. Naming it draws a warning.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }

  private static IllegalArgumentException cannotCopy(Class<?> type, Exception cause) {
    return new IllegalArgumentException(
        "A %s cannot be a cache key: it has its own equals, and cannot be copied with blank fields to see what that compares. Use a record without one."
            .formatted(type.getName()),
        cause);
  }
}
