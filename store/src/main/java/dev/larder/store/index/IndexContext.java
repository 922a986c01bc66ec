package dev.larder.store.index;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import java.util.function.LongUnaryOperator;

/// What all indexes of one kind of member share: how to read a member, and room to work in.
public final class IndexContext {
  final Allocator allocator;
  final Prefetcher prefetcher = new Prefetcher();
  final LongList slots = new LongList();
  final LongList members = new LongList();
  final LongList hashes = new LongList();

  private final Hasher hasher;
  private final int keyOffset;
  private final LongUnaryOperator dueAt;

  /// Describes a kind of member.
  ///
  /// @param keyOffset where in a member its [KeyRecord] starts
  /// @param dueAt reads a member's due time, which is not negative, or [HashIndex#NEVER]
  public IndexContext(Allocator allocator, Hasher hasher, int keyOffset, LongUnaryOperator dueAt) {
    this.allocator = allocator;
    this.hasher = hasher;
    this.keyOffset = keyOffset;
    this.dueAt = dueAt;
  }

  public long hashOf(long member) {
    return KeyRecord.hash(member + keyOffset, hasher);
  }

  boolean hasKey(long member, Bytes key) {
    return KeyRecord.matches(member + keyOffset, key);
  }

  long dueAt(long member) {
    return dueAt.applyAsLong(member);
  }

  /// Fills [#members] from [#slots], and pulls them into the processor's cache.
  void loadMembers() {
    members.clear();
    for (int i = 0; i < slots.size(); i++) {
      members.add(HashIndex.memberAt(slots.get(i)));
    }
    prefetcher.load(members);
  }

  /// As [#loadMembers], and fills [#hashes] too.
  void hashMembers() {
    loadMembers();
    hashes.clear();
    for (int i = 0; i < members.size(); i++) {
      hashes.add(hashOf(members.get(i)));
    }
  }
}
