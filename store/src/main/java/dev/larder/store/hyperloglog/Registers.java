package dev.larder.store.hyperloglog;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import java.util.Arrays;

/// The union of any number of sketches, as [groups][Dense#group] of registers on the Java heap.
public final class Registers {
  /// The highest bit of each register in a group.
  private static final long HIGH_BITS = 0x8208_2082_0820L;

  private final long[] groups = new long[Dense.GROUPS];
  private final long[] incoming = new long[Dense.GROUPS];

  public Registers clear() {
    Arrays.fill(groups, 0);
    return this;
  }

  public Registers merge(Bytes sketch) {
    if (Sketch.isDense(sketch)) {
      // Two loops, since the JIT vectorises the second only without the loads of the first.
      load(sketch.address(), incoming);
      keepGreater(groups, incoming);
    } else {
      mergeRuns(sketch);
    }
    return this;
  }

  public int get(int index) {
    return (int) (groups[groupOf(index)] >>> shiftOf(index)) & Dense.REGISTER_MASK;
  }

  /// The first group from this one on that has a register above zero, or [Dense#GROUPS].
  int nextUsedGroup(int from) {
    int group = from;
    while (group < Dense.GROUPS && groups[group] == 0) {
      group++;
    }
    return group;
  }

  long group(int group) {
    return groups[group];
  }

  void writeTo(Bytes denseSketch) {
    long address = denseSketch.address();
    for (int i = 0; i < Dense.GROUPS; i++) {
      Dense.setGroup(address, i, groups[i]);
    }
  }

  /// Reads the runs itself, which takes half the time of being told each.
  private void mergeRuns(Bytes sketch) {
    long end = sketch.address() + sketch.length();
    long index = 0;
    for (long at = sketch.address() + Sketch.HEADER_BYTES; at < end; ) {
      int run = Memory.getUnsignedByte(at);
      if (Run.isShortZeros(run)) {
        index += run + 1;
        at++;
      } else if (Run.isRanked(run)) {
        long next = index + Run.length(run);
        if (next > Sketch.REGISTERS) {
          throw new CorruptSketchException();
        }
        do {
          raise((int) index, Run.rank(run));
        } while (++index < next);
        at++;
      } else {
        index += Run.length(Run.read(at, end));
        at += Run.WIDE_BYTES;
      }
    }
    if (index != Sketch.REGISTERS) {
      throw new CorruptSketchException();
    }
  }

  private void raise(int index, int rank) {
    groups[groupOf(index)] += (long) Math.max(0, rank - get(index)) << shiftOf(index);
  }

  private static int groupOf(int index) {
    return index >>> Integer.numberOfTrailingZeros(Dense.GROUP_REGISTERS);
  }

  private static void load(long sketch, long[] into) {
    for (int i = 0; i < Dense.GROUPS; i++) {
      into[i] = Dense.group(sketch, i);
    }
  }

  /// Compares eight registers at once. With the high bits set apart, a subtraction cannot borrow
  /// from the next register.
  private static void keepGreater(long[] kept, long[] offered) {
    for (int i = 0; i < Dense.GROUPS; i++) {
      long left = kept[i];
      long right = offered[i];
      long differing = left ^ right;
      long lowBitsNoLess = (left | HIGH_BITS) - (right & ~HIGH_BITS);
      long noLess = (lowBitsNoLess ^ ((lowBitsNoLess ^ left) & differing)) & HIGH_BITS;
      long takeLeft = (noLess << 1) - (noLess >>> (Dense.REGISTER_BITS - 1));
      kept[i] = right ^ (differing & takeLeft);
    }
  }

  private static int shiftOf(int index) {
    return (index & (Dense.GROUP_REGISTERS - 1)) * Dense.REGISTER_BITS;
  }
}
