package dev.larder.engine.insight;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Sorts keys into families by how their names start.
///
/// A prefix is made of whole parts, each ending in `:`, `/` or `|`. It stops before a part that has
/// a digit or that varies much, since such a part names one thing and not a kind. A name with no
/// parts has the prefix before its first digit.
final class Prefixes {
  private static final int MOST_PARTS = 4;
  private static final int MOST_KINDS = 16;

  private Prefixes() {}

  static <T> Map<String, List<T>> group(List<T> items, Function<T, String> name) {
    var families = new HashMap<String, List<T>>();
    Map<String, List<T>> byFirst =
        items.stream().collect(groupingBy(name.andThen(Prefixes::first)));
    byFirst.forEach((prefix, members) -> split(prefix, members, name, 1, families));
    return families;
  }

  /// A prefix as a pattern, for people to read.
  static String label(String prefix) {
    return prefix + "*";
  }

  private static <T> void split(
      String prefix,
      List<T> members,
      Function<T, String> name,
      int parts,
      Map<String, List<T>> families) {
    Map<String, List<T>> kinds =
        members.stream().collect(groupingBy(member -> extend(prefix, name.apply(member))));
    if (parts == MOST_PARTS || kinds.size() > MOST_KINDS) {
      families.put(prefix, members);
      return;
    }
    kinds.forEach(
        (longer, kind) -> {
          if (longer.equals(prefix)) {
            families.put(prefix, kind);
          } else {
            split(longer, kind, name, parts + 1, families);
          }
        });
  }

  private static String first(String name) {
    int end = endOfPart(name, 0);
    int digit = firstDigit(name, 0, name.length());
    // A version or a tenant, such as `v2:`, is short.
    return end > 0 && (digit >= end || end - digit <= 3)
        ? name.substring(0, end)
        : name.substring(0, digit == name.length() ? 0 : digit);
  }

  private static String extend(String prefix, String name) {
    int end = endOfPart(name, prefix.length());
    return end > 0 && firstDigit(name, prefix.length(), end) == end
        ? name.substring(0, end)
        : prefix;
  }

  /// The place after the next run of separators, or 0 if there is none.
  private static int endOfPart(String name, int from) {
    int end = 0;
    for (int i = from; i < name.length() && (end == 0 || end == i); i++) {
      if (":/|".indexOf(name.charAt(i)) >= 0) {
        end = i + 1;
      }
    }
    return end;
  }

  private static int firstDigit(String name, int from, int to) {
    int place = from;
    while (place < to && (name.charAt(place) < '0' || name.charAt(place) > '9')) {
      place++;
    }
    return place;
  }
}
