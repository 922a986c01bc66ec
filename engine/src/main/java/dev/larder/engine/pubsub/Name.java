package dev.larder.engine.pubsub;

import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import org.jspecify.annotations.Nullable;

/// Bytes as the key of a map. One that is moved from word to word finds entries without copying.
final class Name extends Bytes {
  private int hash;

  Name moveTo(Bytes bytes, Hasher hasher) {
    moveTo(bytes.address(), bytes.length());
    hash = (int) hasher.hash(bytes);
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name name && contentEquals(name);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
