package dev.larder.engine.insight;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// Where the memory goes.
///
/// @param pending whether the search for the largest keys is still going on
record MemoryUse(boolean pending, List<KeyFacts> largest, List<Family> prefixes) {
  private static final int ROWS = 20;

  record Family(String prefix, long keys, long bytes) {}

  private record Share(String name, double keys, double bytes) {}

  /// The largest keys stand for themselves alone, since one in the sample would count many times.
  static MemoryUse of(
      boolean pending,
      List<KeyFacts> found,
      List<KeySample.Member> sample,
      Predicate<String> isVisible) {
    List<KeyFacts> largest = found.stream().filter(key -> isVisible.test(key.key())).toList();
    var shares = new ArrayList<Share>();
    var counted = new HashSet<Map.Entry<Integer, String>>();
    for (KeyFacts key : largest) {
      shares.add(new Share(key.key(), 1, (double) key.bytes()));
      counted.add(Map.entry(key.database(), key.key()));
    }
    for (KeySample.Member member : sample) {
      if (isVisible.test(member.name())
          && !counted.contains(Map.entry(member.database(), member.name()))) {
        double bytes = member.weight() * (double) member.measure();
        shares.add(new Share(member.name(), member.weight(), bytes));
      }
    }
    List<Family> prefixes =
        Prefixes.group(shares, Share::name).entrySet().stream()
            .map(family -> sum(family.getKey(), family.getValue()))
            .sorted(comparingLong(family -> -family.bytes))
            .limit(ROWS)
            .toList();
    return new MemoryUse(pending, largest, prefixes);
  }

  private static Family sum(String prefix, List<Share> shares) {
    return new Family(
        prefix,
        Math.round(shares.stream().mapToDouble(Share::keys).sum()),
        Math.round(shares.stream().mapToDouble(Share::bytes).sum()));
  }
}
