package dev.larder.engine.hash;

import dev.larder.engine.collection.Members;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexContext;
import dev.larder.store.index.IndexWalker;
import dev.larder.store.index.KeyRecord;

/// A movable view of the deadlines of a large hash's fields. They have a [HashIndex] of their own,
/// which finds those that are due, and costs a field without a deadline nothing.
///
///     root:     | HashIndex | memberBytes: 8 |
///     member:   | deadline: 8 | KeyRecord of the field's name |
final class FieldDeadlines {
  private static final int MEMBER_BYTES = HashIndex.ROOT_BYTES;
  static final int ROOT_BYTES = MEMBER_BYTES + Long.BYTES;

  private static final int NAME = Long.BYTES;
  private static final int SEGMENTS_PER_SWEEP = 16;

  private final Allocator allocator;
  private final Hasher hasher;
  private final HashIndex index;
  private final LongList members = new LongList();
  private final Bytes view = new Bytes();
  private long root;

  FieldDeadlines(Allocator allocator, Hasher hasher) {
    this.allocator = allocator;
    this.hasher = hasher;
    index =
        new HashIndex(
            new IndexContext(
                allocator, hasher, NAME, member -> Deadline.dueAt(Memory.getLong(member))));
  }

  FieldDeadlines moveTo(long root) {
    this.root = root;
    index.moveTo(root);
    return this;
  }

  boolean exist() {
    return index.size() > 0;
  }

  long get(Bytes name) {
    long slot = exist() ? index.find(hasher.hash(name), name) : HashIndex.ABSENT;
    return slot == HashIndex.ABSENT ? Deadline.NONE : Memory.getLong(HashIndex.memberAt(slot));
  }

  /// Can fail only in giving a deadline to a field that has none.
  void set(Bytes name, long deadline) {
    if (deadline == Deadline.NONE && !exist()) {
      return;
    }
    long hash = hasher.hash(name);
    long slot = index.find(hash, name);
    if (slot == HashIndex.ABSENT) {
      if (deadline != Deadline.NONE) {
        insert(hash, name, deadline);
      }
      return;
    }
    long member = HashIndex.memberAt(slot);
    if (deadline == Deadline.NONE) {
      index.remove(slot, hash);
      free(member);
    } else {
      Memory.putLong(member, deadline);
      index.replace(slot, hash, member, Deadline.dueAt(deadline));
    }
  }

  void addReads(long hash, int step, LongList lines) {
    index.addReads(hash, step, lines);
  }

  long earliestDue() {
    return index.earliestDue();
  }

  /// As [Fields#collectDue].
  int collectDue(long now, NativeBuffer names) {
    members.clear();
    for (int i = 0;
        i < SEGMENTS_PER_SWEEP && members.size() < Members.STEP && earliestDue() <= now;
        i++) {
      index.walker().collectDue(IndexWalker.START, now, members);
    }
    for (int i = 0; i < members.size(); i++) {
      KeyRecord.append(names, name(members.get(i)));
    }
    return members.size();
  }

  long countDue(long now) {
    long count = 0;
    long cursor = IndexWalker.START;
    do {
      cursor = index.walker().collectDue(cursor, now, members.clear());
      // The index forgets that what it gives is due.
      members.stream().forEach(member -> set(name(member), Memory.getLong(member)));
      count += members.size();
    } while (cursor != IndexWalker.START);
    return count;
  }

  long ownedBytes() {
    return index.walker().overheadBytes() + Memory.getLong(root + MEMBER_BYTES);
  }

  long relocate(long cursor) {
    return index.walker().relocate(cursor, member -> allocator.relocate(member, bytes(member)));
  }

  long release(long cursor) {
    long next = index.walker().dismantle(cursor, members.clear());
    for (int i = 0; i < members.size(); i++) {
      free(members.get(i));
    }
    return next;
  }

  /// Gives an empty root the deadlines at `sourceRoot`. If memory is refused, it has some of them.
  void addAll(long sourceRoot) {
    long target = root;
    long cursor = IndexWalker.START;
    do {
      cursor = moveTo(sourceRoot).index.walker().collect(cursor, members.clear());
      moveTo(target);
      for (int i = 0; i < members.size(); i++) {
        set(name(members.get(i)), Memory.getLong(members.get(i)));
      }
    } while (cursor != IndexWalker.START);
  }

  private void insert(long hash, Bytes name, long deadline) {
    long member = allocator.allocate(NAME + KeyRecord.bytesFor(name.length()));
    Memory.putLong(member, deadline);
    KeyRecord.write(member + NAME, name);
    count(member, 1);
    try {
      index.insert(hash, member, Deadline.dueAt(deadline));
    } catch (MemoryRefusedException e) {
      free(member);
      throw e;
    }
  }

  private void free(long member) {
    count(member, -1);
    allocator.free(member, bytes(member));
  }

  private void count(long member, int sign) {
    long total = Memory.getLong(root + MEMBER_BYTES) + sign * Allocator.blockBytes(bytes(member));
    Memory.putLong(root + MEMBER_BYTES, total);
  }

  private Bytes name(long member) {
    return KeyRecord.read(member + NAME, view);
  }

  private static long bytes(long member) {
    return KeyRecord.end(member + NAME) - member;
  }
}
