package dev.larder.engine.rdb;

import static dev.larder.engine.rdb.RdbException.require;

import dev.larder.engine.collection.Cell;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.IntSet;
import dev.larder.store.packed.Listpack;
import java.util.Arrays;

/// Reads the strings that hold a whole collection, and gives each as a sound [Listpack]. That is
/// valid until the next is read.
public final class Packs implements AutoCloseable {
  private static final int MOST_CHECKED_NAMES = 1 << 12;

  private final NativeBuffer stored = new NativeBuffer();
  private final NativeBuffer converted = new NativeBuffer();
  private final long[] seen = new long[2 * MOST_CHECKED_NAMES];
  private final Bytes view = new Bytes();
  private final Hasher hasher;

  public Packs(Hasher hasher) {
    this.hasher = hasher;
  }

  /// One whose elements belong together in groups of `stride`.
  public long listpack(RdbInput in, int stride) {
    Bytes pack = in.string(stored);
    require(Listpack.isValid(pack.address(), pack.length()), "a listpack is damaged");
    return inGroupsOf(stride, pack.address());
  }

  public long ziplist(RdbInput in, int stride) {
    return inGroupsOf(stride, new OldPack(in.string(stored), converted).fromZiplist());
  }

  public long zipmap(RdbInput in) {
    return new OldPack(in.string(stored), converted).fromZipmap();
  }

  /// A sound [IntSet].
  public long intset(RdbInput in) {
    Bytes set = in.string(stored);
    require(IntSet.isValid(set.address(), set.length()), "an intset is damaged");
    return set.address();
  }

  /// Whether a pack can be kept as it is: it is within the limits, and the first elements of its
  /// groups surely differ. If not, adding them one by one will tell.
  public boolean canKeep(long pack, int stride, long mostGroups, long longestText) {
    int groups = Listpack.count(pack) / stride;
    if (groups == 0
        || groups > Math.min(mostGroups, MOST_CHECKED_NAMES)
        || Listpack.bytes(pack) > Cell.MOST_PACKED_BYTES) {
      return false;
    }
    int slots = 2 * groups;
    Arrays.fill(seen, 0, slots, 0);
    long at = Listpack.first(pack);
    for (int group = 0; group < groups; group++) {
      if (!addNew(hashOf(at) | 1, slots)) {
        return false;
      }
      for (int i = 0; i < stride; i++, at = Element.next(at)) {
        if (!Element.isInteger(at) && Element.text(at, view).length() > longestText) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public void close() {
    stored.close();
    converted.close();
  }

  private long hashOf(long element) {
    return Element.isInteger(element)
        ? Element.integer(element) * 0x9E3779B97F4A7C15L
        : hasher.hash(Element.text(element, view));
  }

  private boolean addNew(long hash, int slots) {
    int slot = (int) Math.unsignedMultiplyHigh(hash, slots);
    for (; seen[slot] != 0; slot = slot + 1 == slots ? 0 : slot + 1) {
      if (seen[slot] == hash) {
        return false;
      }
    }
    seen[slot] = hash;
    return true;
  }

  private static long inGroupsOf(int stride, long pack) {
    require(Listpack.count(pack) % stride == 0, "a pack lacks an element");
    return pack;
  }
}
