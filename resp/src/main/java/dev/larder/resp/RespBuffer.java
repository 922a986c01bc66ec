package dev.larder.resp;

import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.util.function.LongSupplier;

/// A [RespWriter] that keeps what is written in one piece.
public final class RespBuffer extends RespWriter implements AutoCloseable {
  private final NativeBuffer buffer = new NativeBuffer();
  private final LongSupplier mostBytes;

  public RespBuffer() {
    this(() -> Long.MAX_VALUE);
  }

  /// One that throws [MemoryRefusedException] if it has to grow for content beyond `mostBytes`.
  public RespBuffer(LongSupplier mostBytes) {
    this.mostBytes = mostBytes;
  }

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
    MemoryRefusedException.requireWithin(written + wanted, mostBytes.getAsLong());
    buffer.extend(wanted);
    rollBack(written);
    return true;
  }
}
