package dev.larder.engine.stream;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.tree.RankedTree;

/// A movable view of a consumer group.
///
///     0        16            24        40          56
///     | lastId | entriesRead | pending | consumers | name |
final class GroupView {
  private static final int LAST_ID = 0;
  private static final int ENTRIES_READ = LAST_ID + StreamId.BYTES;
  private static final int PENDING = ENTRIES_READ + Long.BYTES;
  private static final int CONSUMERS = PENDING + RankedTree.ROOT_BYTES;
  static final int FIELD_BYTES = CONSUMERS + RankedTree.ROOT_BYTES;

  final IdTree pending;
  final NameTree consumers;
  private final IdTree owned;
  private final Allocator allocator;
  private long group;

  GroupView(Allocator allocator) {
    this.allocator = allocator;
    pending = new IdTree(allocator);
    owned = new IdTree(allocator);
    consumers = new NameTree(allocator, Member.FIELD_BYTES);
  }

  GroupView moveTo(long newGroup) {
    group = newGroup;
    pending.moveTo(group + PENDING);
    consumers.moveTo(group + CONSUMERS);
    return this;
  }

  /// Views one of a stream's groups, and tells whether it has that one.
  boolean find(StreamView stream, Bytes name) {
    long found = stream.groups.find(name);
    if (found != NameTree.NONE) {
      moveTo(found);
    }
    return found != NameTree.NONE;
  }

  long address() {
    return group;
  }

  /// The id up to which entries have been delivered.
  StreamId lastId() {
    return StreamId.at(group + LAST_ID);
  }

  /// How many entries the stream had been given up to [#lastId], or [Progress#UNKNOWN].
  long entriesRead() {
    return Memory.getLong(group + ENTRIES_READ);
  }

  void setPlace(StreamId lastId, long entriesRead) {
    lastId.store(group + LAST_ID);
    Memory.putLong(group + ENTRIES_READ, entriesRead);
  }

  /// One consumer's pending entries, until the next call of any method.
  IdTree pendingOf(long consumer) {
    return owned.moveTo(Member.pendingRoot(consumer));
  }

  long addConsumer(Bytes name, long nowMillis) {
    long consumer = consumers.add(name);
    Member.setSeenAt(consumer, nowMillis);
    Member.setActiveAt(consumer, Member.NEVER);
    return consumer;
  }

  /// Deletes a consumer with its pending entries, and returns their number.
  long deleteConsumer(long consumer) {
    long count = pendingOf(consumer).size();
    for (long left = count; left > 0; left--) {
      acknowledge(StreamId.at(pendingOf(consumer).last()));
    }
    consumers.delete(consumer);
    return count;
  }

  /// Makes an id pending with a consumer, whoever had it before, and returns it.
  long assign(StreamId id, long consumer) {
    long item = pending.find(id);
    if (item == IdTree.NONE) {
      return addPending(id, consumer);
    }
    if (Pending.consumer(item) != consumer) {
      pendingOf(consumer).add(item);
      disown(item);
      Pending.setConsumer(item, consumer);
    }
    return item;
  }

  /// Tells whether the id was pending.
  boolean acknowledge(StreamId id) {
    long item = pending.find(id);
    if (item != IdTree.NONE) {
      disown(item);
      discard(item);
    }
    return item != IdTree.NONE;
  }

  /// Takes up to `steps` steps toward deleting the group from its stream, and tells whether it is
  /// gone.
  boolean dismantle(StreamView stream, long steps) {
    for (long left = steps; left > 0; left--) {
      if (pending.size() > 0) {
        acknowledge(StreamId.at(pending.last()));
      } else if (consumers.size() > 0) {
        consumers.delete(consumers.at(consumers.size() - 1));
      } else {
        stream.groups.delete(group);
        return true;
      }
    }
    return false;
  }

  private long addPending(StreamId id, long consumer) {
    long item = allocator.allocate(Pending.BYTES);
    id.store(item);
    Pending.setConsumer(item, consumer);
    Pending.setDelivery(item, 0, 1);
    try {
      pending.add(item);
      pendingOf(consumer).add(item);
    } catch (MemoryRefusedException e) {
      if (pending.find(id) != IdTree.NONE) {
        pending.remove();
      }
      allocator.free(item, Pending.BYTES);
      throw e;
    }
    return item;
  }

  private void disown(long item) {
    pendingOf(Pending.consumer(item)).findItem(item);
    owned.remove();
  }

  private void discard(long item) {
    pending.remove();
    allocator.free(item, Pending.BYTES);
  }
}
