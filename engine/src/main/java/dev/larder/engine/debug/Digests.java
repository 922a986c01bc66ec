package dev.larder.engine.debug;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Sha;
import dev.larder.store.index.IndexWalker;
import java.math.BigInteger;

/// Checksums of 40 hexadecimal digits that depend on the data alone, and are all zeros for none.
/// They cover whether a key has a deadline but not its time, so that data built twice compares
/// equal.
final class Digests {
  private Digests() {}

  static String ofAll(Keyspace keyspace) {
    BigInteger sum = BigInteger.ZERO;
    var entries = new LongList();
    for (Database database : keyspace.databases()) {
      long cursor = IndexWalker.START;
      do {
        cursor = database.walker().collect(cursor, entries.clear());
        for (int i = 0; i < entries.size(); i++) {
          long entry = entries.get(i);
          if (!keyspace.hasPassed(Entry.deadline(entry))) {
            String key = Entry.key(entry, new Bytes()).text();
            sum = sum.xor(sha1(database.number() + " " + ofValue(keyspace, entry) + key));
          }
        }
      } while (cursor != IndexWalker.START);
    }
    return hex(sum);
  }

  static String ofValue(Keyspace keyspace, long entry) {
    if (entry == Entry.ABSENT) {
      return hex(BigInteger.ZERO);
    }
    String lifetime = Entry.deadline(entry) == Deadline.NONE ? " lasting " : " expiring ";
    return hex(sha1(Entry.type(entry).label() + lifetime + keyspace.typeOf(entry).describe(entry)));
  }

  private static BigInteger sha1(String text) {
    return new BigInteger(Sha.sha1(text.getBytes(ISO_8859_1)), 16);
  }

  private static String hex(BigInteger digest) {
    return "%040x".formatted(digest);
  }
}
