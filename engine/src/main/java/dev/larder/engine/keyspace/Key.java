package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import dev.larder.store.Hasher;

/// A view of a key's bytes, with their hash.
public final class Key extends Bytes {
  /// Tells [#moveTo(long, int, long)] to work the hash out when it is needed.
  public static final long UNHASHED = 0;

  private final Hasher hasher;
  private long hash;

  Key(Hasher hasher) {
    this.hasher = hasher;
  }

  public Key moveTo(long address, int length, long hash) {
    moveTo(address, length);
    this.hash = hash;
    return this;
  }

  /// Views the key that an entry holds.
  public Key moveToKeyOf(long entry) {
    Entry.key(entry, this);
    hash = UNHASHED;
    return this;
  }

  public long hash() {
    if (hash == UNHASHED) {
      hash = hasher.hash(this);
    }
    return hash;
  }
}
