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
import java.util.function.LongUnaryOperator;

/// Some keys that stand for all. The index is in the order of a secret hash, so its first keys are
/// a fair sample, and the same one each time.
final class KeySample {
  private static final int SIZE = 2048;

  /// @param weight the number of keys that it stands for
  record Member(int database, String name, double weight, long measure) {}

  private KeySample() {}

  /// Of all keys, measured in bytes.
  static List<Member> sizes(Keyspace keyspace) {
    return of(keyspace, false, keyspace::bytesOf);
  }

  /// Of the keys that have a deadline, measured in the milliseconds until then.
  static List<Member> timesLeft(Keyspace keyspace) {
    return of(keyspace, true, entry -> Entry.deadline(entry) - keyspace.now());
  }

  private static List<Member> of(
      Keyspace keyspace, boolean onlyWithDeadline, LongUnaryOperator measure) {
    long total = 0;
    for (Database database : keyspace.databases()) {
      total += count(database, onlyWithDeadline);
    }
    var members = new ArrayList<Member>();
    for (Database database : keyspace.databases()) {
      long keys = count(database, onlyWithDeadline);
      if (keys == 0) {
        continue;
      }
      LongList entries = first((int) Math.ceilDiv(SIZE * keys, total), database, onlyWithDeadline);
      double weight = (double) keys / entries.size();
      for (int i = 0; i < entries.size(); i++) {
        long entry = entries.get(i);
        members.add(
            new Member(database.number(), Names.of(entry), weight, measure.applyAsLong(entry)));
      }
    }
    return members;
  }

  private static long count(Database database, boolean onlyWithDeadline) {
    return onlyWithDeadline ? database.keysWithDeadline() : database.size();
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
