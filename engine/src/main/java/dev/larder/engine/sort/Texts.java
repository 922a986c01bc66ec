package dev.larder.engine.sort;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import org.jspecify.annotations.Nullable;

/// Copies of many texts, any of which may be missing.
final class Texts implements AutoCloseable {
  private static final long MISSING = -1;

  private final NativeBuffer bytes = new NativeBuffer();
  private final NativeBuffer starts = new NativeBuffer();
  private final long mostBytes;

  Texts(EngineSettings settings) {
    mostBytes = settings.mostWorkingBytes;
  }

  /// Refuses at once a number of texts that could not fit even if all were missing.
  void expect(long count) {
    MemoryRefusedException.requireWithin(
        count * Long.BYTES, Math.min(mostBytes, (long) Integer.MAX_VALUE * Long.BYTES));
  }

  int size() {
    return Math.toIntExact(starts.size() / Long.BYTES);
  }

  void add(@Nullable Bytes text) {
    MemoryRefusedException.requireWithin(
        starts.size() + bytes.size() + (text == null ? 0 : text.length()), mostBytes);
    Memory.putLong(starts.extend(Long.BYTES), text == null ? MISSING : bytes.size());
    if (text != null) {
      Memory.putInt(bytes.extend(Integer.BYTES), text.length());
      bytes.append(text.address(), text.length());
    }
  }

  boolean has(int index) {
    return start(index) != MISSING;
  }

  /// A missing text reads as an empty one.
  Bytes get(int index, Bytes view) {
    long at = bytes.address() + start(index);
    return has(index) ? view.moveTo(at + Integer.BYTES, Memory.getInt(at)) : view.moveTo(0, 0);
  }

  @Override
  public void close() {
    bytes.close();
    starts.close();
  }

  private long start(int index) {
    return Memory.getLong(starts.address() + (long) index * Long.BYTES);
  }
}
