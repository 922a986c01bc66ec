package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;

/// A key as a table shows it.
///
/// @param cut whether `key` is only the start of the name
/// @param millisLeft as `PTTL` gives it
record KeyFacts(int database, String key, boolean cut, String type, long bytes, long millisLeft) {
  static KeyFacts of(Keyspace keyspace, int database, long entry) {
    String name = Names.of(entry);
    return new KeyFacts(
        database,
        name,
        Names.isCut(name),
        Entry.type(entry).label(),
        keyspace.bytesOf(entry),
        Names.millisLeft(Entry.deadline(entry), keyspace.now()));
  }
}
