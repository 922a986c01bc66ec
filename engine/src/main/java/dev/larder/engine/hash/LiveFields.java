package dev.larder.engine.hash;

import dev.larder.engine.collection.Members;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.random.RandomGenerator;

/// The fields of a hash without those that have expired, for a replica, which may not remove them.
final class LiveFields implements Members {
  private final HashView hash;
  private final LongList fields;

  LiveFields(HashView hash) {
    this.hash = hash;
    fields = hash.collectAll(new LongList());
    hash.dropHidden(fields);
  }

  @Override
  public long size() {
    return fields.size();
  }

  @Override
  public boolean isPacked() {
    return true;
  }

  @Override
  public long scan(long cursor, long wanted, LongList members) {
    members.addAll(fields);
    return START;
  }

  @Override
  public long random(RandomGenerator random) {
    return fields.get(random.nextInt(fields.size()));
  }

  @Override
  public Bytes name(long field) {
    return hash.name(field);
  }
}
