package dev.larder.engine.tracking;

import dev.larder.engine.keyspace.Key;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.index.HashIndex;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// Which clients have read which keys since those last changed. As in Redis, a name stands for the
/// key in every database, and the id of a client that has gone stays until its key goes.
final class Readers implements AutoCloseable {
  private static final int MOST_FORGOTTEN_AT_ONCE = 128;

  private final Allocator allocator;
  private final Hasher hasher;
  private final LongFunction<@Nullable Tracker> trackers;
  private final Queue<KeyTable> retired = new ArrayDeque<>();
  private final Bytes view = new Bytes();
  private @Nullable KeyTable table;

  Readers(Allocator allocator, Hasher hasher, LongFunction<@Nullable Tracker> trackers) {
    this.allocator = allocator;
    this.hasher = hasher;
    this.trackers = trackers;
  }

  long keys() {
    return table == null ? 0 : table.size();
  }

  long items() {
    return table == null ? 0 : table.ids();
  }

  void remember(Key key, Tracker reader) {
    try {
      if (table == null) {
        table = new KeyTable(allocator, hasher);
      }
      table.add(key, reader.session.id);
    } catch (MemoryRefusedException e) {
      reader.invalidate(key);
    }
  }

  void changed(Key key, long writerId) {
    if (table != null) {
      long row = table.find(key);
      if (row != HashIndex.ABSENT) {
        forget(table, row, writerId);
      }
    }
  }

  /// Invalidates a few keys if there are over `mostKeys`, and tells whether there still are.
  boolean trim(long mostKeys, RandomGenerator random) {
    for (int i = 0; table != null && mostKeys != 0 && table.size() > mostKeys; i++) {
      if (i == MOST_FORGOTTEN_AT_ONCE) {
        return true;
      }
      forget(table, table.anyRow(random), Tracking.NO_ONE);
    }
    return false;
  }

  /// Forgets every key, and tells no one. [#freeSome] gives the memory back.
  void clear() {
    if (table != null) {
      retired.add(table);
      table = null;
    }
  }

  /// Tells whether more is left to free.
  boolean freeSome() {
    if (!retired.isEmpty() && !retired.element().emptySome()) {
      retired.remove().close();
    }
    return !retired.isEmpty();
  }

  @Override
  public void close() {
    clear();
    retired.forEach(KeyTable::close);
  }

  private void forget(KeyTable from, long row, long writerId) {
    for (int i = 0; i < KeyTable.count(row); i++) {
      long id = KeyTable.id(row, i);
      Tracker reader = trackers.apply(id);
      if (reader != null
          && reader.mode != Tracker.Mode.BCAST
          && !(reader.noLoop && id == writerId)) {
        reader.invalidate(KeyTable.key(row, view));
      }
    }
    from.remove(row);
  }
}
