package dev.larder.engine.hash;

import dev.larder.engine.collection.Members;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.random.RandomGenerator;

/// The fields of a hash without those that have expired, for a reader that may not remove them.
record LiveFields(HashView hash, long size) implements Members {
  @Override
  public boolean isPacked() {
    return hash.isPacked();
  }

  @Override
  public long scan(long cursor, long wanted, LongList members) {
    long next = hash.scan(cursor, wanted, members);
    hash.dropHidden(members);
    return next;
  }

  @Override
  public long random(RandomGenerator random) {
    long field;
    do {
      field = hash.random(random);
    } while (hash.hasExpired(field));
    return field;
  }

  @Override
  public Bytes name(long field) {
    return hash.name(field);
  }
}
