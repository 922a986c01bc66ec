package dev.larder.engine.insight;

import dev.larder.engine.acl.ReadableKeys;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import java.util.function.Predicate;

/// Keys' names as reports give them.
final class Names {
  static final int MOST_BYTES = 512;

  /// What `PTTL` gives for a key that does not exist.
  static final long GONE = -2;

  private Names() {}

  static String of(long entry) {
    Bytes key = Entry.key(entry, new Bytes());
    return marked(key.text(MOST_BYTES), key.length());
  }

  /// The mark makes a cut name longer than any whole one.
  static String marked(String start, int wholeLength) {
    return wholeLength > MOST_BYTES ? start + "..." : start;
  }

  static boolean isCut(String name) {
    return name.length() > MOST_BYTES;
  }

  /// Whether a pattern matches a name cannot be told from its start.
  static Predicate<String> visibleTo(ReadableKeys readable) {
    return readable.isEveryKey() ? _ -> true : name -> !isCut(name) && readable.includes(name);
  }

  /// As `PTTL` gives it for a key that exists.
  static long millisLeft(long deadline, long now) {
    return deadline == Deadline.NONE ? -1 : Math.max(0, deadline - now);
  }
}
