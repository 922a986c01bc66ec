package dev.larder.engine.sorted;

import dev.larder.engine.keyspace.ValueType;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexContext;
import dev.larder.store.index.IndexWalker;
import dev.larder.store.index.KeyRecord;
import dev.larder.store.tree.RankedTree;
import dev.larder.store.tree.TreeCursor;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/// A large sorted set: a [HashIndex] finds its members by name, and a [RankedTree] keeps them in
/// order. A handle is the address of a member's block.
///
///     root:    | index | tree | memberBytes: 8 |
///     member:  | score: 8 | KeyRecord |
final class LargeSortedSet implements SortedSet {
  private static final int INDEX = 0;
  private static final int TREE = INDEX + HashIndex.ROOT_BYTES;
  private static final int MEMBER_BYTES = TREE + RankedTree.ROOT_BYTES;

  /// All zeros is an empty set.
  static final int ROOT_BYTES = MEMBER_BYTES + Long.BYTES;

  private static final int SCORE = 0;
  private static final int NAME = SCORE + Double.BYTES;

  /// Marks the cursor of a walk that has done with the tree, or that need not say where it is in
  /// it.
  private static final long IN_INDEX = 1L << 62;

  private static final int NODES_PER_SLICE = 8;

  private final Allocator allocator;
  private final Hasher hasher;
  private final HashIndex index;
  private final RankedTree tree;
  private final TreeCursor cursor;
  private final TreeCursor destination;
  private final LongList batch = new LongList();
  private final LongList hashes = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Bytes name = new Bytes();
  private final Bytes compared = new Bytes();

  /// What the two predicates compare with.
  private final Bytes bound = new Bytes();

  private final LongPredicate belowBound;
  private final LongPredicate upToBound;
  private long root;

  LargeSortedSet(Allocator allocator, Hasher hasher) {
    this.allocator = allocator;
    this.hasher = hasher;
    index = new HashIndex(new IndexContext(allocator, hasher, NAME, _ -> HashIndex.NEVER));
    tree = new RankedTree(allocator, member -> Scores.orderKey(scoreOf(member)));
    cursor = tree.newCursor();
    destination = tree.newCursor();
    belowBound = member -> nameOf(member, compared).compare(bound) < 0;
    upToBound = member -> nameOf(member, compared).compare(bound) <= 0;
  }

  LargeSortedSet moveTo(long newRoot) {
    root = newRoot;
    index.moveTo(root + INDEX);
    tree.moveTo(root + TREE);
    return this;
  }

  HashIndex index() {
    return index;
  }

  @Override
  public long size() {
    return tree.size();
  }

  @Override
  public boolean isPacked() {
    return false;
  }

  @Override
  public long scan(long from, long wanted, LongList members) {
    return index.walker().scan(from, wanted, members);
  }

  @Override
  public LongList collectAll(LongList members) {
    for (cursor.seekRank(0); !cursor.isAtEnd(); cursor.next()) {
      members.add(cursor.item());
    }
    return members;
  }

  @Override
  public long random(RandomGenerator random) {
    return index.walker().randomMember(random);
  }

  @Override
  public Bytes name(long member) {
    return nameOf(member, name);
  }

  @Override
  public long find(Bytes wanted) {
    long slot = index.find(hasher.hash(wanted), wanted);
    return slot == HashIndex.ABSENT ? NONE : HashIndex.memberAt(slot);
  }

  @Override
  public double score(long member) {
    return scoreOf(member);
  }

  @Override
  public long rank(long member) {
    return seek(member).rank();
  }

  @Override
  public long countBelow(double score, boolean orEqual) {
    return cursor.seek(Scores.orderKey(score) + (orEqual ? 1 : 0), _ -> false).rank();
  }

  @Override
  public long countBelow(Bytes limit, boolean orEqual) {
    bound.moveTo(limit.address(), limit.length());
    return cursor.seek(orEqual ? upToBound : belowBound).rank();
  }

  @Override
  public long at(long rank) {
    return cursor.seekRank(rank).item();
  }

  @Override
  public LongList run(long firstRank, int count) {
    cursor.seekRank(firstRank).collect(count, batch.clear());
    prefetcher.load(batch);
    return batch;
  }

  @Override
  public long next(long member) {
    assert cursor.item() == member;
    cursor.next();
    return cursor.isAtEnd() ? NONE : cursor.item();
  }

  @Override
  public long previous(long member) {
    assert cursor.item() == member;
    return cursor.previous() ? cursor.item() : NONE;
  }

  /// The number of members that do not come after one with this score and name.
  long countUpTo(double score, Bytes limit) {
    bound.moveTo(limit.address(), limit.length());
    return cursor.seek(Scores.orderKey(score), upToBound).rank();
  }

  /// Says that the names of some of another set's members will be looked up here.
  void prefetch(SortedSet other, LongList members) {
    hashes.clear();
    for (int i = 0; i < members.size(); i++) {
      hashes.add(hasher.hash(other.name(members.get(i))));
    }
    for (int step = 0; step < 2; step++) {
      batch.clear();
      for (int i = 0; i < hashes.size(); i++) {
        index.addReads(hashes.get(i), step, batch);
      }
      prefetcher.load(batch);
    }
  }

  /// Adds a name that is not in the set.
  void add(Bytes newName, double score) {
    add(newName, score, size() == 0);
  }

  /// As [#add], for a member that follows all others.
  void append(Bytes newName, double score) {
    add(newName, score, true);
  }

  void rescore(long member, double score) {
    seek(member);
    tree.prepareMove(cursor, destination.seek(Scores.orderKey(score), belowBound));
    setScore(member, score);
    tree.move(cursor, destination);
  }

  void remove(long member) {
    tree.remove(seek(member));
    discard(member);
  }

  void removeRange(long firstRank, long count) {
    for (long left = count; left > 0; left -= batch.size()) {
      tree.removeSome(cursor.seekRank(firstRank), left, batch.clear());
      prefetcher.load(batch);
      for (int i = 0; i < batch.size(); i++) {
        discard(batch.get(i));
      }
    }
  }

  /// Fills an empty set with another's members. If memory is refused, it frees what it had made.
  void copy(SortedSet source) {
    try {
      long size = source.size();
      for (long rank = 0, member = size == 0 ? NONE : source.at(0);
          rank < size;
          rank++, member = source.next(member)) {
        append(source.name(member), source.score(member));
      }
    } catch (MemoryRefusedException e) {
      releaseAll();
      throw e;
    }
  }

  long memberBytes() {
    return Memory.getLong(root + MEMBER_BYTES);
  }

  long ownedBytes() {
    return memberBytes() + tree.overheadBytes() + index.walker().overheadBytes();
  }

  /// As [ValueType#release].
  long release(long from) {
    long next = from | IN_INDEX;
    for (int i = 0; i < NODES_PER_SLICE; i++) {
      if (size() > 0) {
        tree.dismantle(batch.clear());
        prefetcher.load(batch);
        for (int j = 0; j < batch.size(); j++) {
          free(batch.get(j));
        }
      } else {
        next = index.walker().dismantle(next & ~IN_INDEX, batch.clear()) | IN_INDEX;
        if (next == IN_INDEX) {
          return ValueType.START;
        }
      }
    }
    return next;
  }

  void releaseAll() {
    long next = ValueType.START;
    do {
      next = release(next);
    } while (next != ValueType.START);
  }

  /// As [ValueType#relocate].
  long relocate(long from) {
    if (from >= IN_INDEX) {
      long next = index.walker().relocate(from - IN_INDEX, LongUnaryOperator.identity());
      return next == IndexWalker.START ? ValueType.START : next + IN_INDEX;
    }
    long rank = from;
    for (int i = 0; i < NODES_PER_SLICE; i++) {
      rank = tree.relocate(rank, this::relocateMember);
      if (rank == 0) {
        return IN_INDEX;
      }
    }
    return rank;
  }

  private long relocateMember(long member) {
    long moved = allocator.relocate(member, bytesOf(member));
    if (moved != member) {
      long hash = hasher.hash(name(moved));
      index.replace(index.findMember(hash, member), hash, moved, HashIndex.NEVER);
    }
    return moved;
  }

  private void add(Bytes newName, double score, boolean last) {
    long hash = hasher.hash(newName);
    long member = allocator.allocate(NAME + KeyRecord.bytesFor(newName.length()));
    setScore(member, score);
    KeyRecord.write(member + NAME, newName);
    countBytes(Allocator.blockBytes(bytesOf(member)));
    try {
      index.insert(hash, member, HashIndex.NEVER);
      if (last) {
        tree.append(member);
      } else {
        nameOf(member, bound);
        tree.insert(cursor.seek(Scores.orderKey(score), belowBound), member);
      }
    } catch (MemoryRefusedException e) {
      discard(member);
      throw e;
    }
  }

  /// Leaves the member's name as the [#bound].
  private TreeCursor seek(long member) {
    nameOf(member, bound);
    return cursor.seekItem(member, belowBound);
  }

  /// Frees a member that is not in the tree, and may be in the index.
  private void discard(long member) {
    long hash = hasher.hash(name(member));
    long slot = index.findMember(hash, member);
    if (slot != HashIndex.ABSENT) {
      index.remove(slot, hash);
    }
    free(member);
  }

  private void free(long member) {
    long bytes = bytesOf(member);
    countBytes(-Allocator.blockBytes(bytes));
    allocator.free(member, bytes);
  }

  private void countBytes(long change) {
    Memory.putLong(root + MEMBER_BYTES, memberBytes() + change);
  }

  private static long bytesOf(long member) {
    return KeyRecord.end(member + NAME) - member;
  }

  private static Bytes nameOf(long member, Bytes view) {
    return KeyRecord.read(member + NAME, view);
  }

  private static double scoreOf(long member) {
    return Double.longBitsToDouble(Memory.getLong(member + SCORE));
  }

  private static void setScore(long member, double score) {
    Memory.putLong(member + SCORE, Double.doubleToRawLongBits(score));
  }
}
