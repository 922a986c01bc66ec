package dev.larder.store.index;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import org.jspecify.annotations.Nullable;

/// A movable view of a set of members, each a block that holds a [KeyRecord]. The index refers to
/// its members; allocating and freeing them is up to its owner.
///
/// A lookup gives a slot, which is valid until the next insertion or removal. [#walker] visits many
/// members at once.
public final class HashIndex {
  /// The size of the root, which the owner provides. All zeros is an empty index.
  public static final int ROOT_BYTES = Directory.ROOT_BYTES;

  /// The due time of a member that has none.
  public static final long NEVER = Long.MAX_VALUE;

  /// The slot, or member, that a failed lookup gives.
  public static final long ABSENT = 0;

  private final IndexContext context;
  private final Directory directory;
  private final Resizer resizer;
  private final IndexWalker walker;

  public HashIndex(IndexContext context) {
    this.context = context;
    directory = new Directory(context.allocator);
    resizer = new Resizer(context, directory);
    walker = new IndexWalker(context, directory);
  }

  /// Views the index at `root`. After a change through another view, call this again.
  public HashIndex moveTo(long root) {
    directory.moveTo(root);
    return this;
  }

  public IndexWalker walker() {
    return walker;
  }

  public long size() {
    return directory.size();
  }

  public boolean hasBuckets() {
    return directory.exists();
  }

  /// No member is due before this time.
  public long earliestDue() {
    return directory.earliest();
  }

  public static long memberAt(long slot) {
    return Slot.member(Memory.getLong(slot));
  }

  /// The slot of the member that has `key`, or [#ABSENT].
  public long find(long hash, Bytes key) {
    return probe(hash, key, ABSENT);
  }

  /// The slot that refers to `member`, or [#ABSENT]. The address may be stale: it is not read.
  public long findMember(long hash, long member) {
    return probe(hash, null, member);
  }

  /// The first address that a lookup of `hash` will read, in an index that is not empty.
  public long bucketFor(long hash) {
    return Segment.home(directory.segmentFor(hash), hash);
  }

  /// The member that a lookup of `hash` will read first, or [#ABSENT], given its [#bucketFor].
  public long likelyMember(long hash, long bucket) {
    long set = Bucket.candidates(Bucket.header(bucket), hash);
    long slot = set != 0 ? Bucket.firstSlot(bucket, set) : probe(hash, null, ABSENT);
    return slot == ABSENT ? ABSENT : memberAt(slot);
  }

  /// For prefetching: adds a lookup's bucket at step 0, and its member at step 1. Tells whether
  /// another step follows.
  public boolean addReads(long hash, int step, LongList lines) {
    if (!hasBuckets()) {
      return false;
    }
    long bucket = bucketFor(hash);
    long read = step == 0 ? bucket : likelyMember(hash, bucket);
    if (read != ABSENT) {
      lines.add(read);
    }
    return step == 0;
  }

  /// Adds a member whose key is not in the index.
  public void insert(long hash, long member, long dueAt) {
    if (!directory.exists()) {
      resizer.createFirstSegment();
    }
    long segment = directory.segmentFor(hash);
    int head = directory.headFor(hash, segment);
    while (Segment.isCrowded(segment, directory.members(head) + 1)) {
      resizer.grow(hash);
      segment = directory.segmentFor(hash);
      head = directory.headFor(hash, segment);
    }
    long bucket =
        Segment.insert(
            segment, hash, Slot.of(member, Slot.hintFor(dueAt, directory.hintBase(head))));
    directory.countMembers(head, 1);
    if (dueAt != NEVER) {
      schedule(head, Segment.stripeOf(segment, bucket), dueAt);
    }
  }

  /// Makes room for so many members in all, if there is memory for that. It takes time in
  /// proportion to them.
  public void reserve(long members) {
    resizer.reserve(members);
  }

  /// Gives back the room that was [reserved][#reserve] and not used.
  public void trim() {
    resizer.trim();
  }

  /// Gives a slot another member with the same key, or another due time.
  public void replace(long slot, long hash, long member, long dueAt) {
    int hint = Slot.NO_HINT;
    if (dueAt != NEVER) {
      long segment = directory.segmentFor(hash);
      int head = directory.headFor(hash, segment);
      schedule(head, Segment.stripeOf(segment, slot), dueAt);
      hint = Slot.hintFor(dueAt, directory.hintBase(head));
    }
    Memory.putLong(slot, Slot.of(member, hint));
  }

  /// Never fails for lack of memory. The member need not be readable any more.
  public void remove(long slot, long hash) {
    long segment = directory.segmentFor(hash);
    int head = directory.headFor(hash, segment);
    Segment.remove(segment, hash, slot);
    directory.countMembers(head, -1);
    resizer.shrink(head, segment);
  }

  /// Finds the first slot with a fitting tag that has `key` if that is given, else that refers to
  /// `wanted` if that is given.
  private long probe(long hash, @Nullable Bytes key, long wanted) {
    if (!directory.exists()) {
      return ABSENT;
    }
    long segment = directory.segmentFor(hash);
    long home = Segment.home(segment, hash);
    long bucket = home;
    do {
      long header = Bucket.header(bucket);
      for (long set = Bucket.candidates(header, hash); set != 0; set &= set - 1) {
        long slot = Bucket.firstSlot(bucket, set);
        if (key != null
            ? context.hasKey(memberAt(slot), key)
            : wanted == ABSENT || memberAt(slot) == wanted) {
          return slot;
        }
      }
      if (!Bucket.hasOverflowed(header)) {
        break;
      }
      bucket = Segment.next(segment, bucket);
    } while (bucket != home);
    return ABSENT;
  }

  /// Enters the due time of a member of this stripe in the directory.
  private void schedule(int head, int stripe, long dueAt) {
    directory.setPlain(head, stripe, false);
    if (dueAt < directory.earliest(head)) {
      directory.setEarliest(head, dueAt);
    }
  }
}
