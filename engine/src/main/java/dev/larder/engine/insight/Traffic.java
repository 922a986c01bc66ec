package dev.larder.engine.insight;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import dev.larder.engine.client.Link;
import dev.larder.engine.insight.RecentUses.Sample;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.Tap.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// The hottest keys and the most-missed prefixes of the last few seconds.
///
/// @param total all uses, those of keys that the user may not read too
record Traffic(double seconds, Counts total, List<HotKey> hotKeys, List<Missed> missed) {
  private static final int ROWS = 20;
  private static final int CLIENTS = 5;

  /// A key seen once among few samples may be anything but hot.
  private static final int FEWEST_SAMPLES = 3;

  /// Estimated from so many `samples`. Misses are among the reads.
  record Counts(long reads, long misses, long writes, int samples) {
    static Counts of(List<Sample> samples) {
      long reads = 0;
      long misses = 0;
      long writes = 0;
      for (Sample sample : samples) {
        reads += sample.use() == Use.HIT || sample.use() == Use.MISS ? sample.weight() : 0;
        misses += sample.use() == Use.MISS ? sample.weight() : 0;
        writes += sample.use() == Use.WRITE ? sample.weight() : 0;
      }
      return new Counts(reads, misses, writes, samples.size());
    }

    long uses() {
      return reads + writes;
    }
  }

  /// @param millisLeft as `PTTL` gives it, by the latest sample; -2 also for a name that is cut
  record HotKey(int database, String key, Counts counts, long millisLeft) {}

  record Missed(String prefix, Counts counts, String example, List<Client> clients) {}

  /// All the connections from one host that share a name.
  record Client(String host, String name, long misses) {}

  /// @param all oldest first
  static Traffic of(List<Sample> all, Predicate<String> isVisible) {
    long millis = all.isEmpty() ? 0 : all.getFirst().ageMillis();
    List<Sample> visible = all.stream().filter(each -> isVisible.test(each.key().text())).toList();
    return new Traffic(
        Math.max(1, (double) millis / 1000), Counts.of(all), hotKeys(visible), missed(visible));
  }

  private static List<HotKey> hotKeys(List<Sample> samples) {
    return samples.stream().collect(groupingBy(Sample::key)).values().stream()
        .filter(uses -> uses.size() >= FEWEST_SAMPLES)
        .map(Traffic::hotKey)
        .sorted(comparingLong(key -> -key.counts.uses()))
        .limit(ROWS)
        .toList();
  }

  private static HotKey hotKey(List<Sample> uses) {
    KeyName key = uses.getLast().key();
    long millisLeft = Names.isCut(key.text()) ? Names.GONE : uses.getLast().millisLeft();
    return new HotKey(key.database(), key.text(), Counts.of(uses), millisLeft);
  }

  private static List<Missed> missed(List<Sample> samples) {
    var missed = new ArrayList<Missed>();
    Prefixes.group(samples, sample -> sample.key().text())
        .forEach(
            (prefix, family) -> {
              List<Sample> misses = family.stream().filter(each -> each.use() == Use.MISS).toList();
              if (!misses.isEmpty()) {
                String example = misses.getLast().key().text();
                missed.add(new Missed(prefix, Counts.of(family), example, clients(misses)));
              }
            });
    return missed.stream().sorted(comparingLong(each -> -each.counts.misses)).limit(ROWS).toList();
  }

  private static List<Client> clients(List<Sample> misses) {
    var weights = new HashMap<Map.Entry<String, String>, Long>();
    for (Sample miss : misses) {
      weights.merge(
          Map.entry(Link.hostOf(miss.address()), miss.client()), miss.weight(), Long::sum);
    }
    return weights.entrySet().stream()
        .map(each -> new Client(each.getKey().getKey(), each.getKey().getValue(), each.getValue()))
        .sorted(comparingLong(client -> -client.misses))
        .limit(CLIENTS)
        .toList();
  }
}
