package dev.larder.cache.internal.objects;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/// Finds where a decoded copy has lost something of its original: a subclass read as its parent, a
/// `Long` in a field of type `Object` read as an `Integer`, a field that was left out.
public final class Likeness {
  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

  private Likeness() {}

  public static Optional<String> firstDifference(Object original, Object copy) {
    return new Likeness().compare(original, copy);
  }

  @SuppressWarnings("JavaUtilDate") // The value is the user's.
  private Optional<String> compare(@Nullable Object original, @Nullable Object copy) {
    if (original == null || copy == null) {
      return differenceIf(original != null || copy != null, original, copy);
    }
    if (original instanceof Optional<?> left && copy instanceof Optional<?> right) {
      return compare(left.orElse(null), right.orElse(null));
    }
    if (sortsOtherwise(original, copy)) {
      return differenceIf(true, original, copy);
    }
    if (original instanceof Map<?, ?> left && copy instanceof Map<?, ?> right) {
      return left.equals(right)
          ? Optional.empty()
          : compareAll(left.keySet(), right.keySet())
              .or(() -> compareAll(left.values(), right.values()));
    }
    if (original instanceof Collection<?> left
        && copy instanceof Collection<?> right
        && (left instanceof Set) == (right instanceof Set)) {
      return left instanceof Set<?> set && set.equals(copy)
          ? Optional.empty()
          : compareAll(left, right);
    }
    if (original instanceof Object[] left && copy instanceof Object[] right) {
      return compareAll(Arrays.asList(left), Arrays.asList(right));
    }
    if (original instanceof Date left && copy instanceof Date right) {
      return differenceIf(left.getTime() != right.getTime(), original, copy);
    }
    if (original.getClass() != copy.getClass()) {
      return differenceIf(true, original, copy);
    }
    return Immutability.isScalar(original)
        ? differenceIf(!original.equals(copy), original, copy)
        : compareFields(original, copy);
  }

  private Optional<String> compareFields(Object original, Object copy) {
    if (!visited.add(original)) {
      return Optional.empty();
    }
    return Fields.of(original.getClass()).stream()
        .filter(field -> !Fields.isTransient(field))
        .flatMap(
            field ->
                compare(Fields.read(field, original), Fields.read(field, copy))
                    .map(found -> field.getName() + ": " + found)
                    .stream())
        .findFirst();
  }

  private Optional<String> compareAll(Collection<?> originals, Collection<?> copies) {
    Optional<String> difference =
        differenceIf(originals.size() != copies.size(), originals, copies);
    Iterator<?> copy = copies.iterator();
    for (Iterator<?> original = originals.iterator();
        difference.isEmpty() && original.hasNext(); ) {
      difference = compare(original.next(), copy.next());
    }
    return difference;
  }

  /// JSON keeps the order of the elements, but a sorted copy puts them in its own.
  private static boolean sortsOtherwise(Object original, Object copy) {
    if (original instanceof SortedMap<?, ?> left && copy instanceof SortedMap<?, ?> right) {
      return !Objects.equals(left.comparator(), right.comparator());
    }
    return original instanceof SortedSet<?> left
        && copy instanceof SortedSet<?> right
        && !Objects.equals(left.comparator(), right.comparator());
  }

  /// Names classes only: values may be private.
  private static Optional<String> differenceIf(
      boolean differs, @Nullable Object original, @Nullable Object copy) {
    return differs
        ? Optional.of(nameOf(original) + " became another " + nameOf(copy))
        : Optional.empty();
  }

  private static String nameOf(@Nullable Object value) {
    return value == null ? "null" : value.getClass().getName();
  }
}
