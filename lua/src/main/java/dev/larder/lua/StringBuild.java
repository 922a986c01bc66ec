package dev.larder.lua;

import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// A Lua string in the making. It refuses to outgrow the interpreter's memory limit.
public final class StringBuild {
  private final NativeBuffer buffer = new NativeBuffer();
  private final Heap heap;

  StringBuild(Heap heap) {
    this.heap = heap;
  }

  public long size() {
    return buffer.size();
  }

  /// Adds the low 8 bits.
  public void add(int value) {
    Memory.putByte(extend(1), value);
  }

  public void add(long address, long bytes) {
    Memory.copy(address, extend(bytes), bytes);
  }

  public void add(String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      add(ascii.charAt(i));
    }
  }

  public void addDecimal(long value) {
    int digits = Decimal.length(value);
    Decimal.write(value, extend(digits), digits);
  }

  /// Adds the low `bytes` of a number, with zeros past the eighth.
  public void addInteger(long value, int bytes, boolean bigEndian) {
    long address = extend(bytes);
    for (int i = 0; i < bytes; i++) {
      int part = i < Long.BYTES ? (int) (value >>> i * Byte.SIZE) : 0;
      Memory.putByte(address + (bigEndian ? bytes - 1 - i : i), part);
    }
  }

  long address() {
    return buffer.address();
  }

  StringBuild clear() {
    buffer.clear();
    return this;
  }

  void close() {
    buffer.close();
  }

  private long extend(long bytes) {
    if (size() + bytes > buffer.capacity() && size() + bytes > heap.limitBytes()) {
      throw LuaError.outOfMemory();
    }
    return buffer.extend(bytes);
  }
}
