package dev.larder.engine.sorted;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Remainder;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;

/// What remains of a large sorted set. Ranks shift, so it keeps its place by the score and the name
/// that it passed last.
final class SortedRemainder implements Remainder {
  private final NativeBuffer lastName = new NativeBuffer();
  private final LargeSortedSet set;
  private final long root;
  private double lastScore;

  /// @param set a view that others may move between calls
  /// @param passed the number of members that have been
  SortedRemainder(LargeSortedSet set, long entry, long passed) {
    this.set = set;
    root = Entry.valueAddress(entry);
    pass(set.moveTo(root).at(passed - 1));
  }

  @Override
  public long find(Bytes name) {
    long member = set.moveTo(root).find(name);
    return member == SortedSet.NONE || set.rank(member) < firstRank() ? NONE : member;
  }

  @Override
  public boolean take(LongList members) {
    long size = set.moveTo(root).size();
    long first = size == 0 ? 0 : firstRank();
    int count = (int) Math.min(size - first, SortedSetCodec.membersPerSlice(set));
    if (count > 0) {
      members.addAll(set.run(first, count));
      pass(members.get(count - 1));
    }
    return first + count < size;
  }

  @Override
  public Bytes name(long member) {
    return set.name(member);
  }

  @Override
  public void write(long member, RdbOutput out) {
    SortedSetCodec.writeMember(set, member, out);
  }

  @Override
  public void close() {
    lastName.close();
  }

  private long firstRank() {
    return set.countUpTo(lastScore, lastName.bytes());
  }

  private void pass(long member) {
    Bytes name = set.name(member);
    lastName.clear().append(name.address(), name.length());
    lastScore = set.score(member);
  }
}
