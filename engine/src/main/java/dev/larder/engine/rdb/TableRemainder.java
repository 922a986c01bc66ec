package dev.larder.engine.rdb;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.table.PackedTable;
import dev.larder.store.table.Pair;
import dev.larder.store.table.TableWalker;
import java.util.function.Supplier;

/// What remains of a set or a hash, whose slices go in the order of its table.
public final class TableRemainder implements Remainder {
  private final Supplier<PackedTable> table;
  private final boolean withValues;
  private final Bytes view = new Bytes();
  private long cursor;

  public TableRemainder(Supplier<PackedTable> table, long cursor, boolean withValues) {
    this.table = table;
    this.cursor = cursor;
    this.withValues = withValues;
  }

  @Override
  public long find(Bytes name) {
    return table.get().hasPassed(cursor, name) ? NONE : table.get().find(name);
  }

  @Override
  public boolean take(LongList members) {
    PackedTable pairs = table.get();
    long from = cursor;
    cursor = pairs.walker().scan(from, Scratch.membersPerSlice(pairs), members);
    // The first page may have merged with one that was passed.
    members.retain(member -> !pairs.hasPassed(from, name(member)));
    return cursor != TableWalker.START;
  }

  @Override
  public Bytes name(long member) {
    return Pair.key(member, view);
  }

  @Override
  public void write(long member, RdbOutput out) {
    out.string(name(member));
    if (withValues) {
      out.string(Pair.value(member, view));
    }
  }
}
