package dev.larder.server.cluster.map;

import dev.larder.engine.keyspace.Slots;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Some of the hash slots.
public final class SlotSet {
  public static final SlotSet NONE = new SlotSet(new BitSet());
  public static final SlotSet ALL = range(0, Slots.COUNT - 1);

  /// Neighbouring slots, with both ends.
  public record Range(int first, int last) {
    @Override
    public String toString() {
      return first == last ? Integer.toString(first) : first + "-" + last;
    }
  }

  private final BitSet bits;

  private SlotSet(BitSet bits) {
    this.bits = bits;
  }

  public static SlotSet range(int first, int last) {
    if (first < 0 || last < first || last >= Slots.COUNT) {
      throw new IllegalArgumentException(first + "-" + last + " is no range of slots");
    }
    var bits = new BitSet();
    bits.set(first, last + 1);
    return new SlotSet(bits);
  }

  /// Reads what [#toString] gives, such as `0-99,200`.
  public static SlotSet parse(String text) {
    SlotSet slots = NONE;
    for (String range : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] ends = range.split("-", 2);
      slots = slots.plus(range(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])));
    }
    return slots;
  }

  public boolean contains(int slot) {
    return bits.get(slot);
  }

  public boolean isEmpty() {
    return bits.isEmpty();
  }

  public int size() {
    return bits.cardinality();
  }

  public IntStream stream() {
    return bits.stream();
  }

  public SlotSet plus(SlotSet other) {
    BitSet sum = toBits();
    sum.or(other.bits);
    return new SlotSet(sum);
  }

  public SlotSet minus(SlotSet other) {
    BitSet rest = toBits();
    rest.andNot(other.bits);
    return new SlotSet(rest);
  }

  /// The highest `count` of them.
  public SlotSet last(int count) {
    var taken = new BitSet();
    stream().skip(size() - (long) count).forEach(taken::set);
    return new SlotSet(taken);
  }

  public List<Range> ranges() {
    var ranges = new ArrayList<Range>();
    for (int first = bits.nextSetBit(0);
        first >= 0;
        first = bits.nextSetBit(bits.nextClearBit(first))) {
      ranges.add(new Range(first, bits.nextClearBit(first) - 1));
    }
    return ranges;
  }

  public BitSet toBits() {
    return (BitSet) bits.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SlotSet set && bits.equals(set.bits);
  }

  @Override
  public int hashCode() {
    return bits.hashCode();
  }

  @Override
  public String toString() {
    return ranges().stream().map(Range::toString).collect(Collectors.joining(","));
  }
}
