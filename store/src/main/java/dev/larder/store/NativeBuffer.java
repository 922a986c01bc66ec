package dev.larder.store;

import java.util.Objects;

/// A growable run of bytes for scratch work and I/O. It is on the C heap, so no [Allocator] counts
/// or moves it.
public final class NativeBuffer implements AutoCloseable {
  private static final int SMALLEST_BYTES = 256;

  /// [#clear] keeps this much for reuse.
  private static final int KEPT_BYTES = 64 << 10;

  private final Bytes view = new Bytes();
  private long address;
  private long capacity;
  private long size;

  /// Where the content starts, until the buffer next grows or is cleared.
  public long address() {
    return address;
  }

  public long size() {
    return size;
  }

  public long capacity() {
    return capacity;
  }

  /// The content, until the buffer next changes.
  public Bytes bytes() {
    return view.moveTo(address, Math.toIntExact(size));
  }

  /// Adds `bytes` of undefined content, and returns their address.
  public long extend(long bytes) {
    if (bytes > capacity - size) {
      grow(Math.max(size + bytes, Math.max(SMALLEST_BYTES, 2 * capacity)));
    }
    size += bytes;
    return address + size - bytes;
  }

  /// As [#extend], with zeros.
  public long extendWithZeros(long bytes) {
    long start = extend(bytes);
    Memory.fill(start, bytes, 0);
    return start;
  }

  public NativeBuffer append(long from, long bytes) {
    Memory.copy(from, extend(bytes), bytes);
    return this;
  }

  public NativeBuffer append(byte[] bytes) {
    Memory.putBytes(extend(bytes.length), bytes);
    return this;
  }

  public NativeBuffer appendDecimal(long value) {
    int digits = Decimal.length(value);
    Decimal.write(value, extend(digits), digits);
    return this;
  }

  public void truncate(long newSize) {
    size = Objects.checkIndex(newSize, size + 1);
  }

  /// Removes the first `bytes`.
  public void dropFront(long bytes) {
    Objects.checkIndex(bytes, size + 1);
    size -= bytes;
    Memory.move(address + bytes, address, size);
  }

  public NativeBuffer clear() {
    size = 0;
    if (capacity > KEPT_BYTES) {
      close();
    }
    return this;
  }

  /// Frees the memory. The buffer is then empty, and may be used again.
  @Override
  public void close() {
    if (address != 0) {
      Memory.conceal(address, capacity);
      SystemMemory.free(address);
    }
    address = 0;
    capacity = 0;
    size = 0;
  }

  private void grow(long newCapacity) {
    Memory.conceal(address, capacity);
    try {
      address = SystemMemory.reallocate(address, newCapacity);
      capacity = newCapacity;
    } finally {
      Memory.expose(address, capacity);
    }
  }
}
