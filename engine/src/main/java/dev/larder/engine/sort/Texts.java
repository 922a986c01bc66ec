package dev.larder.engine.sort;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import org.jspecify.annotations.Nullable;

/// Copies of many texts, any of which may be missing.
final class Texts implements AutoCloseable {
  private static final long MISSING = -1;

  private final NativeBuffer bytes = new NativeBuffer();
  private final LongList starts = new LongList();

  int size() {
    return starts.size();
  }

  void add(@Nullable Bytes text) {
    starts.add(text == null ? MISSING : bytes.size());
    if (text != null) {
      Memory.putInt(bytes.extend(Integer.BYTES), text.length());
      bytes.append(text.address(), text.length());
    }
  }

  boolean has(int index) {
    return starts.get(index) != MISSING;
  }

  /// A missing text reads as an empty one.
  Bytes get(int index, Bytes view) {
    long at = bytes.address() + starts.get(index);
    return has(index) ? view.moveTo(at + Integer.BYTES, Memory.getInt(at)) : view.moveTo(0, 0);
  }

  @Override
  public void close() {
    bytes.close();
  }
}
