package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/// Some keys that stand for all. The index is in the order of a secret hash, so its first keys are
/// a fair sample, and the same one each time.
final class KeySample {
  private static final int SIZE = 2048;

  /// Valid until the keyspace next changes.
  ///
  /// @param weight the number of keys that it stands for
  record Member(int database, String name, long entry, double weight) {}

  private KeySample() {}

  static List<Member> of(Keyspace keyspace, boolean onlyWithDeadline, Predicate<String> isVisible) {
    ToLongFunction<Database> count = onlyWithDeadline ? Database::keysWithDeadline : Database::size;
    long total = keyspace.databases().stream().mapToLong(count).sum();
    var members = new ArrayList<Member>();
    for (Database database : keyspace.databases()) {
      long keys = count.applyAsLong(database);
      if (keys == 0) {
        continue;
      }
      LongList entries = first((int) Math.ceilDiv(SIZE * keys, total), database, onlyWithDeadline);
      for (int i = 0; i < entries.size(); i++) {
        long entry = entries.get(i);
        String name = Names.of(entry);
        if (isVisible.test(name)) {
          members.add(new Member(database.number(), name, entry, (double) keys / entries.size()));
        }
      }
    }
    return members;
  }

  private static LongList first(int wanted, Database database, boolean onlyWithDeadline) {
    var entries = new LongList();
    IndexWalker walker = database.walker();
    long cursor = IndexWalker.START;
    do {
      int missing = wanted - entries.size();
      cursor =
          onlyWithDeadline
              ? walker.sampleScheduled(cursor, missing, entries)
              : walker.sample(cursor, missing, entries);
    } while (cursor != IndexWalker.START && entries.size() < wanted);
    new Prefetcher().load(entries);
    // The index also schedules a key without a deadline if part of its value has one.
    entries.retain(entry -> !onlyWithDeadline || Entry.deadline(entry) != Deadline.NONE);
    return entries;
  }
}
