package dev.larder.engine.rdb;

import dev.larder.engine.collection.Spelling;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;
import dev.larder.store.table.PackedTable;

/// What codecs share while they work on one value.
public final class Scratch implements AutoCloseable {
  private static final int MOST_MEMBERS_PER_SLICE = 512;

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

  /// How many members of a large collection make a slice, given the `bytes` that all take.
  public static int membersPerSlice(long members, long bytes) {
    return Math.clamp(Codec.SLICE_BYTES * members / Math.max(1, bytes), 1, MOST_MEMBERS_PER_SLICE);
  }

  public static int membersPerSlice(PackedTable table) {
    return membersPerSlice(table.size(), table.ownedBytes());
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
