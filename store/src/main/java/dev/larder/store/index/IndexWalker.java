package dev.larder.store.index;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/// Visits the members of a [HashIndex] a few at a time.
///
/// Each step takes a cursor and returns the next. A walk starts at [#START] and is over when that
/// comes back. Steps add members to a list and call nothing back, so the caller may change the
/// index as it goes through them.
public final class IndexWalker {
  public static final long START = 0;

  /// A cursor is the top 48 bits of a hash, which even a JavaScript number can hold.
  private static final int CURSOR_SHIFT = 16;

  /// Hints are exact to 8 ms or better for this long after their base.
  private static final long REBASE_AFTER_MILLIS = 1 << 17;

  private final IndexContext context;
  private final Directory directory;

  IndexWalker(IndexContext context, Directory directory) {
    this.context = context;
    this.directory = directory;
  }

  /// Adds about `wanted` members. A walk meets each member that stays throughout exactly once,
  /// however the index is resized between steps.
  public long scan(long cursor, long wanted, LongList members) {
    long from = cursor << CURSOR_SHIFT;
    int before = members.size();
    do {
      from =
          directory.exists() ? scanBuckets(from, wanted - (members.size() - before), members) : 0;
    } while (from != 0 && members.size() - before < wanted);
    return from >>> CURSOR_SHIFT;
  }

  /// Adds all members of one segment, and prefetches them. This is cheaper than [#scan] and misses
  /// no more, but after a resize it may repeat some.
  public long collect(long cursor, LongList members) {
    if (!directory.exists()) {
      return START;
    }
    int before = members.size();
    long next = addSegment(cursor, members);
    context.prefetcher.load(members, before);
    return next;
  }

  /// Adds the members of the next few buckets, about `wanted`, without reading any. A walk during
  /// which the index changes may miss or repeat some.
  public long sample(long cursor, int wanted, LongList members) {
    if (!directory.exists()) {
      return START;
    }
    long from = cursor << CURSOR_SHIFT;
    long segment = directory.segmentFor(from);
    long bucket = Segment.home(segment, from);
    for (int goal = members.size() + wanted;
        members.size() < goal && bucket < Segment.end(segment);
        bucket += Bucket.BYTES) {
      addMembers(bucket, members);
    }
    return Segment.firstHashOf(segment, from, bucket) >>> CURSOR_SHIFT;
  }

  /// As [#sample], for members that have a due time. It skips the segments, and the stripes of a
  /// segment, that it has found to hold none.
  public long sampleScheduled(long cursor, int wanted, LongList members) {
    int head =
        directory.exists()
            ? directory.nextDue(cursor << CURSOR_SHIFT, HashIndex.NEVER - 1)
            : DueTree.NO_LEAF;
    if (head == DueTree.NO_LEAF) {
      return START;
    }
    long from = Math.max(cursor, directory.firstHashOf(head) >>> CURSOR_SHIFT) << CURSOR_SHIFT;
    long segment = directory.segment(head);
    long first = Segment.home(segment, from);
    long bucket = first;
    int before = members.size();
    while (members.size() - before < wanted && bucket < Segment.end(segment)) {
      bucket = addHintedOfStripe(head, bucket, members);
    }
    if (members.size() == before && first == Segment.start(segment)) {
      directory.setEarliest(head, HashIndex.NEVER);
    }
    return Segment.firstHashOf(segment, from, bucket) >>> CURSOR_SHIFT;
  }

  /// A member of an index that is not empty, chosen about evenly.
  public long randomMember(RandomGenerator random) {
    while (true) {
      long hash = random.nextLong();
      long segment = directory.segmentFor(hash);
      // A wide segment is drawn more often, and each slot of a small one is; draw less to match.
      int slots =
          directory.rows() == 1
              ? Segment.buckets(segment) * Bucket.SLOTS
              : Segment.MOST_BUCKETS * Bucket.SLOTS * Math.min(2, directory.span(segment));
      int index = random.nextInt(slots);
      if (index < Segment.buckets(segment) * Bucket.SLOTS) {
        long bucket = Segment.start(segment) + (long) (index / Bucket.SLOTS) * Bucket.BYTES;
        long word = Memory.getLong(Bucket.slotAt(bucket, index % Bucket.SLOTS));
        if (word != Slot.EMPTY) {
          return Slot.member(word);
        }
      }
    }
  }

  /// Adds the members that are due by `now`, from the next segment that may have any. The caller
  /// must remove each, or replace its due time: the tree no longer knows of them.
  public long collectDue(long cursor, long now, LongList due) {
    int head =
        directory.earliest() <= now
            ? directory.nextDue(cursor << CURSOR_SHIFT, now)
            : DueTree.NO_LEAF;
    if (head == DueTree.NO_LEAF) {
      return START;
    }
    long segment = directory.segment(head);
    long base = directory.hintBase(head);
    boolean rebase = Math.abs(now - base) > REBASE_AFTER_MILLIS;
    int nextHint = collectHinted(segment, rebase ? Slot.NO_HINT - 1 : Slot.hintFor(now, base));
    long earliest = Slot.earliestFor(nextHint, base);
    if (rebase) {
      base = Math.clamp(now, 0, Directory.LATEST_HINT_BASE);
      directory.setState(head, base, directory.members(head));
    }
    context.loadMembers();
    for (int i = 0; i < context.members.size(); i++) {
      long member = context.members.get(i);
      long dueAt = context.dueAt(member);
      if (rebase) {
        Memory.putLong(context.slots.get(i), Slot.of(member, Slot.hintFor(dueAt, base)));
      }
      if (dueAt <= now) {
        due.add(member);
      } else {
        earliest = Math.min(earliest, dueAt);
      }
    }
    directory.setEarliest(head, earliest);
    return cursorAfter(segment, directory.firstHashOf(head));
  }

  /// Passes one segment, and each of its members through `relocator`, for the allocator's
  /// compaction.
  public long relocate(long cursor, LongUnaryOperator relocator) {
    if (!directory.exists()) {
      return START;
    }
    if (cursor == START) {
      directory.relocate();
    }
    long hash = cursor << CURSOR_SHIFT;
    long segment = Segment.relocate(context.allocator, directory.segmentFor(hash));
    directory.point(directory.headFor(hash, segment), segment);
    Segment.collectSlots(segment, context.slots.clear());
    context.loadMembers();
    for (int i = 0; i < context.slots.size(); i++) {
      long member = context.members.get(i);
      long moved = relocator.applyAsLong(member);
      if (moved != member) {
        long slot = context.slots.get(i);
        Memory.putLong(slot, Slot.of(moved, Slot.hint(Memory.getLong(slot))));
      }
    }
    return cursorAfter(segment, hash);
  }

  /// As [#collect], and frees the segment. It reads no member, so those may have been freed. Once
  /// begun, nothing else may use the index until the walk is over, which leaves it empty.
  public long dismantle(long cursor, LongList members) {
    if (!directory.exists()) {
      return START;
    }
    long next = addSegment(cursor, members);
    Segment.free(context.allocator, directory.segmentFor(cursor << CURSOR_SHIFT));
    if (next == START) {
      directory.destroy();
    }
    return next;
  }

  /// The memory that the index takes, without its members.
  public long overheadBytes() {
    if (!directory.exists()) {
      return 0;
    }
    long bytes = Allocator.blockBytes(directory.tableBytes());
    for (int head = 0; head < directory.rows(); head += directory.span(directory.segment(head))) {
      bytes += Allocator.blockBytes(Segment.bytes(directory.segment(head)));
    }
    return bytes;
  }

  /// Adds the members whose hash lies between `from` and the end of a run of buckets, and returns
  /// that end.
  private long scanBuckets(long from, long wanted, LongList members) {
    long segment = directory.segmentFor(from);
    LongList nearby = context.members.clear();
    long first = Segment.home(segment, from);
    long end = first;
    for (; nearby.size() < wanted && end < Segment.end(segment); end += Bucket.BYTES) {
      addMembers(end, nearby);
    }
    for (long bucket = end - Bucket.BYTES; Bucket.hasOverflowed(Bucket.header(bucket)); ) {
      bucket = Segment.next(segment, bucket);
      if (bucket == first) {
        break;
      }
      addMembers(bucket, nearby);
    }
    long to = Segment.firstHashOf(segment, from, end);
    context.prefetcher.load(nearby);
    for (int i = 0; i < nearby.size(); i++) {
      if (Long.compareUnsigned(context.hashOf(nearby.get(i)) - from, to - 1 - from) <= 0) {
        members.add(nearby.get(i));
      }
    }
    return to;
  }

  /// Puts the slots whose hint is at most `limit` in the context, and returns the least other hint.
  private int collectHinted(long segment, int limit) {
    LongList slots = context.slots.clear();
    int least = Slot.NO_HINT;
    for (long bucket = Segment.start(segment);
        bucket < Segment.end(segment);
        bucket += Bucket.BYTES) {
      for (int i = 0; i < Bucket.SLOTS; i++) {
        int hint = Slot.hint(Memory.getLong(Bucket.slotAt(bucket, i)));
        if (hint <= limit) {
          slots.add(Bucket.slotAt(bucket, i));
        } else {
          least = Math.min(least, hint);
        }
      }
    }
    return least;
  }

  private static void addMembers(long bucket, LongList members) {
    for (long set = Bucket.occupied(Bucket.header(bucket)); set != 0; set &= set - 1) {
      members.add(HashIndex.memberAt(Bucket.firstSlot(bucket, set)));
    }
  }

  private long addSegment(long cursor, LongList members) {
    long segment = directory.segmentFor(cursor << CURSOR_SHIFT);
    for (long bucket = Segment.start(segment);
        bucket < Segment.end(segment);
        bucket += Bucket.BYTES) {
      addMembers(bucket, members);
    }
    return cursorAfter(segment, cursor << CURSOR_SHIFT);
  }

  /// Adds the hinted members from `first` to the end of its stripe, and returns that end.
  private long addHintedOfStripe(int head, long first, LongList members) {
    long segment = directory.segment(head);
    int stripe = Segment.stripeOf(segment, first);
    long end = Segment.stripeStart(segment, stripe + 1);
    if (!directory.isPlain(head, stripe)) {
      int before = members.size();
      for (long bucket = first; bucket < end; bucket += Bucket.BYTES) {
        if (Bucket.hasHints(bucket)) {
          addHintedMembers(bucket, members);
        }
      }
      directory.setPlain(
          head, stripe, members.size() == before && first == Segment.stripeStart(segment, stripe));
    }
    return end;
  }

  private static void addHintedMembers(long bucket, LongList members) {
    for (int i = 0; i < Bucket.SLOTS; i++) {
      long word = Memory.getLong(Bucket.slotAt(bucket, i));
      if (Slot.hint(word) != Slot.NO_HINT) {
        members.add(Slot.member(word));
      }
    }
  }

  private static long cursorAfter(long segment, long hash) {
    return Segment.hashAfter(segment, hash) >>> CURSOR_SHIFT;
  }
}
