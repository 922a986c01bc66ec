package dev.larder.store;

import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/// A reusable list of longs, mostly addresses.
public final class LongList {
  private static final int INITIAL_CAPACITY = 64;
  private static final int KEPT_CAPACITY = 4096;

  private long[] values = new long[INITIAL_CAPACITY];
  private int size;

  public void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  public void addAll(LongList others) {
    for (int i = 0; i < others.size; i++) {
      add(others.values[i]);
    }
  }

  /// Adds `count` values that lie one after another in native memory.
  public void addFrom(long address, int count) {
    if (count > values.length - size) {
      values = Arrays.copyOf(values, 2 * (size + count));
    }
    for (int i = 0; i < count; i++) {
      values[size + i] = Memory.getLong(address + (long) i * Long.BYTES);
    }
    size += count;
  }

  public LongStream stream() {
    return Arrays.stream(values, 0, size);
  }

  public long get(int index) {
    assert index < size;
    return values[index];
  }

  public void set(int index, long value) {
    assert index < size;
    values[index] = value;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public boolean contains(long value) {
    for (int i = 0; i < size; i++) {
      if (values[i] == value) {
        return true;
      }
    }
    return false;
  }

  public void swap(int first, int second) {
    long value = get(first);
    set(first, get(second));
    set(second, value);
  }

  /// Keeps only the values that are `wanted`, in their order.
  public void retain(LongPredicate wanted) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (wanted.test(values[i])) {
        values[kept++] = values[i];
      }
    }
    size = kept;
  }

  public void truncate(int newSize) {
    assert newSize <= size;
    size = newSize;
  }

  public LongList clear() {
    size = 0;
    if (values.length > KEPT_CAPACITY) {
      values = new long[INITIAL_CAPACITY];
    }
    return this;
  }
}
