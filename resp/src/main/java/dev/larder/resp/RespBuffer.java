package dev.larder.resp;

import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// A [RespWriter] that keeps what is written in one piece.
public final class RespBuffer extends RespWriter implements AutoCloseable {
  private final NativeBuffer buffer = new NativeBuffer();

  /// Where the [#written] bytes start, until the next write.
  public long address() {
    return buffer.address();
  }

  public byte[] toArray() {
    return Memory.getBytes(address(), Math.toIntExact(written()));
  }

  public void clear() {
    buffer.clear();
    rollBack(0);
  }

  @Override
  public void rollBack(long mark) {
    // The buffer spans the whole region, so that growing keeps all of it.
    buffer.extend(buffer.capacity() - buffer.size());
    use(buffer.address() + mark, buffer.address() + buffer.size(), mark);
  }

  @Override
  public void close() {
    buffer.close();
    rollBack(0);
  }

  @Override
  protected boolean nextRegion(long wanted) {
    long written = written();
    buffer.extend(wanted);
    rollBack(written);
    return true;
  }
}
