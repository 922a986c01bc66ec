package dev.larder.engine.rdb;

import dev.larder.engine.collection.Spelling;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;

/// What codecs share while they work on one value.
public final class Scratch implements AutoCloseable {
  /// The members of a large collection that make a slice.
  public static final int MEMBERS_PER_SLICE = 512;

  public final Packs packs;
  public final Lookahead ahead;
  public final LongList members = new LongList();
  public final Spelling names = new Spelling();
  public final Spelling values = new Spelling();

  /// For what must outlast the next read.
  public final NativeBuffer kept = new NativeBuffer();

  public Scratch(Hasher hasher) {
    packs = new Packs(hasher);
    ahead = new Lookahead(hasher);
  }

  @Override
  public void close() {
    packs.close();
    ahead.close();
    names.close();
    values.close();
    kept.close();
  }
}
