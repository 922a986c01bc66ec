package dev.larder.engine.rdb;

import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.NativeBuffer;
import dev.larder.store.Prefetcher;

/// The next few members of a collection that is being read, so that the cache misses of adding them
/// overlap. A member is a name, and may have a value and a number.
public final class Lookahead implements AutoCloseable {
  /// As [ValueType#addReads], for one collection.
  public interface Reads {
    boolean add(long nameHash, int step, LongList lines);
  }

  private static final int MOST_MEMBERS = 32;
  private static final int MOST_BYTES = 16 << 10;

  private final NativeBuffer text = new NativeBuffer();
  private final long[] nameStarts = new long[MOST_MEMBERS + 1];
  private final long[] valueStarts = new long[MOST_MEMBERS];
  private final long[] numbers = new long[MOST_MEMBERS];
  private final long[] hashes = new long[MOST_MEMBERS];
  private final LongList lines = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Bytes name = new Bytes();
  private final Bytes value = new Bytes();
  private final Hasher hasher;
  private int size;

  Lookahead(Hasher hasher) {
    this.hasher = hasher;
  }

  public Lookahead clear() {
    text.clear();
    size = 0;
    return this;
  }

  public int size() {
    return size;
  }

  /// Whether to read another, given how many were `left` to read when it was cleared.
  public boolean wantsMore(long left) {
    return size < Math.min(left, MOST_MEMBERS) && text.size() < MOST_BYTES;
  }

  /// Begins a member.
  public void readName(RdbInput in) {
    read(in);
    valueStarts[size++] = text.size();
    nameStarts[size] = text.size();
  }

  public void readValue(RdbInput in) {
    read(in);
    nameStarts[size] = text.size();
  }

  /// Of the last member.
  public void setNumber(long number) {
    numbers[size - 1] = number;
  }

  public Bytes name(int member) {
    return between(nameStarts[member], valueStarts[member], name);
  }

  public Bytes value(int member) {
    return between(valueStarts[member], nameStarts[member + 1], value);
  }

  public long number(int member) {
    return numbers[member];
  }

  public void prefetch(Reads reads) {
    for (int i = 0; i < size; i++) {
      hashes[i] = hasher.hash(name(i));
    }
    boolean more = true;
    for (int step = 0; more; step++) {
      more = false;
      lines.clear();
      for (int i = 0; i < size; i++) {
        more |= reads.add(hashes[i], step, lines);
      }
      prefetcher.load(lines);
    }
  }

  @Override
  public void close() {
    text.close();
  }

  private void read(RdbInput in) {
    in.readString(text.extend(in.openShortString()));
  }

  private Bytes between(long start, long end, Bytes view) {
    return view.moveTo(text.address() + start, (int) (end - start));
  }
}
