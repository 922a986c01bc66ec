package dev.larder.store.index;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;

/// Keeps each segment between sparse and crowded, by rebuilding, splitting or merging it.
///
/// Each step allocates all that it needs before it changes anything.
final class Resizer {
  /// Two halves merge at well under the count that splits them, so that neither undoes the other.
  private static final int MOST_MERGED_MEMBERS = 128;

  /// A segment that expects this many is three standard deviations short of a split.
  private static final int MOST_EXPECTED_MEMBERS = 306;

  private final IndexContext context;
  private final Allocator allocator;
  private final Directory directory;

  Resizer(IndexContext context, Directory directory) {
    this.context = context;
    this.allocator = context.allocator;
    this.directory = directory;
  }

  void createFirstSegment() {
    long segment = Segment.allocate(allocator, 0, 0);
    try {
      directory.create(0);
    } catch (MemoryRefusedException e) {
      Segment.free(allocator, segment);
      throw e;
    }
    directory.point(0, segment);
  }

  void reserve(long members) {
    int depth = Long.SIZE - Long.numberOfLeadingZeros(members / MOST_EXPECTED_MEMBERS);
    if (depth == 0 || depth >= Integer.SIZE - 1) {
      return;
    }
    try {
      if (!directory.exists()) {
        createAll(depth, (int) (members >>> depth));
      } else if (directory.rows() < 1 << depth) {
        splitAll(depth, (int) (members >>> depth));
      }
    } catch (MemoryRefusedException ignored) {
      // The index grows as it fills.
    }
  }

  void trim() {
    for (long hash = 0; directory.exists(); ) {
      long segment = directory.segmentFor(hash);
      shrink(directory.headFor(hash, segment), segment);
      if (directory.exists() && directory.segmentFor(hash) == segment) {
        tighten(directory.headFor(hash, segment), segment);
        hash = Segment.hashAfter(segment, hash);
        if (hash == 0) {
          return;
        }
      }
    }
  }

  /// Makes room for one more member in the segment of `hash`.
  void grow(long hash) {
    long segment = directory.segmentFor(hash);
    if (Segment.buckets(segment) < Segment.MOST_BUCKETS) {
      rebuild(directory.headFor(hash, segment), segment);
    } else {
      split(hash, segment, 0);
    }
  }

  /// Gives back what a removal from the segment at `head` left spare.
  void shrink(int head, long segment) {
    int members = directory.members(head);
    if (members > MOST_MERGED_MEMBERS) {
      return;
    }
    if (directory.size() == 0) {
      freeAll();
      return;
    }
    try {
      int span = directory.span(segment);
      int buddy = head ^ span;
      if (Segment.depth(segment) > 0
          && Segment.depth(directory.segment(buddy)) == Segment.depth(segment)
          && members + directory.members(buddy) <= MOST_MERGED_MEMBERS) {
        merge(head & ~span, head | span);
      } else if (Segment.isSparse(segment, members)) {
        rebuild(head, segment);
      }
    } catch (MemoryRefusedException ignored) {
      // A removal must succeed, and the index is as valid at its old size.
    }
  }

  private void createAll(int depth, int membersEach) {
    var segments = new LongList();
    try {
      while (segments.size() < 1 << depth) {
        segments.add(Segment.allocate(allocator, depth, membersEach));
      }
      directory.create(depth);
    } catch (MemoryRefusedException e) {
      segments.stream().forEach(segment -> Segment.free(allocator, segment));
      throw e;
    }
    for (int row = 0; row < segments.size(); row++) {
      directory.point(row, segments.get(row));
    }
  }

  /// Each segment goes all the way down while its members are in the processor's cache.
  private void splitAll(int depth, int membersEach) {
    long hash = 0;
    do {
      long segment = directory.segmentFor(hash);
      while (Segment.depth(segment) < depth) {
        split(hash, segment, Segment.depth(segment) + 1 == depth ? membersEach : 0);
        segment = directory.segmentFor(hash);
      }
      hash = Segment.hashAfter(segment, hash);
    } while (hash != 0);
  }

  private void tighten(int head, long segment) {
    try {
      if (Segment.isRoomy(segment, directory.members(head))) {
        rebuild(head, segment);
      }
    } catch (MemoryRefusedException ignored) {
      // The index is as valid at its old size.
    }
  }

  private void freeAll() {
    for (int head = 0; head < directory.rows(); ) {
      long segment = directory.segment(head);
      Segment.free(allocator, segment);
      head += directory.span(segment);
    }
    directory.destroy();
  }

  private void rebuild(int head, long segment) {
    long rebuilt = Segment.allocate(allocator, Segment.depth(segment), directory.members(head) + 1);
    long base = directory.hintBase(head);
    transfer(segment, base, rebuilt, base);
    directory.point(head, rebuilt);
    directory.setState(head, base, directory.members(head));
  }

  /// @param expected each half gets room for at least so many members
  private void split(long hash, long segment, int expected) {
    int depth = Segment.depth(segment);
    directory.makeRoomFor(depth + 1);
    read(segment);
    int members = context.hashes.size();
    int highMembers = 0;
    for (int i = 0; i < members; i++) {
      highMembers += isHigh(context.hashes.get(i), depth) ? 1 : 0;
    }
    long low =
        Segment.allocate(allocator, depth + 1, Math.max(expected, members - highMembers + 1));
    long high;
    try {
      high = Segment.allocate(allocator, depth + 1, Math.max(expected, highMembers + 1));
    } catch (MemoryRefusedException e) {
      Segment.free(allocator, low);
      throw e;
    }
    for (int i = 0; i < members; i++) {
      long memberHash = context.hashes.get(i);
      Segment.insert(
          isHigh(memberHash, depth) ? high : low, memberHash, Memory.getLong(context.slots.get(i)));
    }
    int lowHead = directory.headFor(hash, segment);
    int highHead = lowHead + directory.span(low);
    long base = directory.hintBase(lowHead);
    directory.point(lowHead, low);
    directory.point(highHead, high);
    directory.setState(lowHead, base, members - highMembers);
    directory.setState(highHead, base, highMembers);
    directory.setEarliest(highHead, directory.earliest(lowHead));
    directory.countSegments(depth + 1, 2);
    Segment.free(allocator, segment);
  }

  private void merge(int lowHead, int highHead) {
    int depth = Segment.depth(directory.segment(lowHead));
    int members = directory.members(lowHead) + directory.members(highHead);
    long merged = Segment.allocate(allocator, depth - 1, members);
    long base = Math.max(directory.hintBase(lowHead), directory.hintBase(highHead));
    transfer(directory.segment(lowHead), directory.hintBase(lowHead), merged, base);
    transfer(directory.segment(highHead), directory.hintBase(highHead), merged, base);
    directory.point(lowHead, merged);
    directory.setState(lowHead, base, members);
    directory.setEarliest(
        lowHead, Math.min(directory.earliest(lowHead), directory.earliest(highHead)));
    directory.setEarliest(highHead, HashIndex.NEVER);
    directory.countSegments(depth, -2);
    directory.shrinkToFit();
  }

  /// Moves every member of `from` into `to`, and frees `from`.
  private void transfer(long from, long fromBase, long to, long toBase) {
    read(from);
    for (int i = 0; i < context.slots.size(); i++) {
      long word = Memory.getLong(context.slots.get(i));
      if (fromBase != toBase) {
        long member = Slot.member(word);
        word = Slot.of(member, Slot.hintFor(context.dueAt(member), toBase));
      }
      Segment.insert(to, context.hashes.get(i), word);
    }
    Segment.free(allocator, from);
  }

  private void read(long segment) {
    Segment.collectSlots(segment, context.slots.clear());
    context.hashMembers();
  }

  private static boolean isHigh(long hash, int depth) {
    return hash << depth < 0;
  }
}
