package dev.larder.engine;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.Map;
import java.util.TreeMap;

/// An engine's data in a form that can be compared: a description of each entry, by database and
/// key.
public final class Contents {
  private Contents() {}

  /// With the entries that have expired and still hold memory.
  public static Map<String, String> of(Engine engine) {
    var contents = new TreeMap<String, String>();
    for (Database database : engine.keyspace().databases()) {
      var entries = new LongList();
      long cursor = IndexWalker.START;
      do {
        cursor = database.walker().collect(cursor, entries);
      } while (cursor != IndexWalker.START);
      for (int i = 0; i < entries.size(); i++) {
        contents.put(name(database.number(), entries.get(i)), describe(engine, entries.get(i)));
      }
    }
    return contents;
  }

  public static String name(int database, long entry) {
    return database + "/" + Entry.key(entry, new Bytes());
  }

  public static String describe(Engine engine, long entry) {
    return Entry.type(entry)
        + " "
        + engine.keyspace().typeOf(entry).describe(entry)
        + " until "
        + Entry.deadline(entry);
  }
}
