package dev.larder.engine.insight;

import static java.util.Comparator.comparingLong;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Pass;
import dev.larder.store.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Finds the largest keys. A sample would miss them, so when asked it walks through all, a slice
/// each millisecond, and then rests for ten times as long.
final class LargestKeys {
  private static final int KEPT = 20;
  private static final int SEGMENTS_PER_SLICE = 20;
  private static final int REST_PER_WALK = 10;
  private static final long SHORTEST_REST_MILLIS = 1000;

  private final Keyspace keyspace;
  private final Pass pass;
  private final LongList entries = new LongList();

  /// Largest first.
  private final List<KeyFacts> found = new ArrayList<>();

  private List<KeyFacts> lastFound = List.of();
  private long startedAt;
  private long slicedAt;

  LargestKeys(Keyspace keyspace) {
    this.keyspace = keyspace;
    pass = new Pass(keyspace, this::visit);
  }

  /// The result of the last walk, or of the first so far, as those keys are now.
  List<KeyFacts> list() {
    long rest = Math.max(SHORTEST_REST_MILLIS, REST_PER_WALK * (slicedAt - startedAt));
    if (!isWalking() && Math.abs(keyspace.now() - slicedAt) >= rest) {
      found.clear();
      startedAt = keyspace.now();
      slice();
    }
    return (lastFound.isEmpty() ? found : lastFound)
        .stream().flatMap(this::asItIsNow).sorted(comparingLong(key -> -key.bytes())).toList();
  }

  boolean isWalking() {
    return pass.isRunning();
  }

  /// Tells whether more is waiting.
  boolean work() {
    if (isWalking() && keyspace.now() != slicedAt) {
      slice();
    }
    return isWalking();
  }

  private void slice() {
    slicedAt = keyspace.now();
    if (!pass.advance(SEGMENTS_PER_SLICE)) {
      lastFound = List.copyOf(found);
    }
  }

  private long visit(Database database, long cursor) {
    long next = database.walker().collect(cursor, entries.clear());
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      if (found.size() < KEPT || keyspace.bytesOf(entry) > found.getLast().bytes()) {
        keep(KeyFacts.of(keyspace, database.number(), entry));
      }
    }
    return next;
  }

  /// A walk may meet a key twice.
  private void keep(KeyFacts key) {
    found.removeIf(old -> old.database() == key.database() && old.key().equals(key.key()));
    found.add(key);
    found.sort(comparingLong(each -> -each.bytes()));
    if (found.size() > KEPT) {
      found.removeLast();
    }
  }

  private Stream<KeyFacts> asItIsNow(KeyFacts key) {
    if (key.cut()) {
      return Stream.of(key);
    }
    long entry = keyspace.peek(new KeyName(key.database(), Key.UNHASHED, key.key()));
    return entry == Entry.ABSENT
        ? Stream.empty()
        : Stream.of(KeyFacts.of(keyspace, key.database(), entry));
  }
}
