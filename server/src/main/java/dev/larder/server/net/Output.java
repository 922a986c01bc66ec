package dev.larder.server.net;

import dev.larder.resp.RespWriter;
import dev.larder.server.settings.OutputLimit;
import dev.larder.server.settings.ServerSettings;
import dev.larder.store.Memory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// The replies that a connection has yet to hand to its channel, written straight into the buffers
/// that the channel will send. Guarded by the engine lock.
final class Output extends RespWriter {
  private static final int SMALLEST_CHUNK_BYTES = 256;
  private static final int USUAL_CHUNK_BYTES = 64 << 10;
  private static final int LARGEST_CHUNK_BYTES = 1 << 20;

  private final ByteBufAllocator allocator;
  private final ServerSettings settings;
  private final Supplier<OutputLimit> limit;
  private final List<ByteBuf> chunks = new ArrayList<>();

  /// Where in all that was ever written the first chunk, and the last, start.
  private long firstChunkOffset;

  private long lastChunkOffset;
  private long lastDetachedBytes;
  private boolean overflowed;

  Output(ByteBufAllocator allocator, ServerSettings settings, Supplier<OutputLimit> limit) {
    this.limit = limit;
    this.allocator = allocator;
    this.settings = settings;
  }

  long size() {
    return written() - firstChunkOffset;
  }

  /// Whether replies were lost because they outgrew a limit. The connection must then close.
  boolean hasOverflowed() {
    return overflowed;
  }

  /// Moves the chunks to `detached`, whose owner must release them, and returns their size.
  long detach(List<ByteBuf> detached) {
    long bytes = size();
    sealLastChunk();
    for (int i = 0; i < chunks.size(); i++) {
      conceal(chunks.get(i));
      detached.add(chunks.get(i));
    }
    chunks.clear();
    firstChunkOffset += bytes;
    lastChunkOffset = firstChunkOffset;
    lastDetachedBytes = bytes;
    use(0, 0, firstChunkOffset);
    return bytes;
  }

  /// Drops every reply, and all that follow.
  void discard() {
    rollBack(firstChunkOffset);
    overflowed = true;
  }

  @Override
  public void rollBack(long mark) {
    while (!chunks.isEmpty() && lastChunkOffset >= mark) {
      ByteBuf chunk = chunks.removeLast();
      conceal(chunk);
      chunk.release();
      lastChunkOffset -= chunks.isEmpty() ? 0 : chunks.getLast().writerIndex();
    }
    if (chunks.isEmpty()) {
      use(0, 0, firstChunkOffset);
    } else {
      long address = Buffers.address(chunks.getLast());
      use(address + (mark - lastChunkOffset), address + chunks.getLast().capacity(), mark);
    }
  }

  @Override
  protected boolean nextRegion(long wanted) {
    if (overflowed || (size() + wanted > USUAL_CHUNK_BYTES && exceedsLimit(size() + wanted))) {
      discard();
      return false;
    }
    long expected =
        Math.clamp(
            Math.max(size(), lastDetachedBytes + LEAST_REGION_BYTES),
            SMALLEST_CHUNK_BYTES,
            USUAL_CHUNK_BYTES);
    int bytes = Math.clamp(wanted, (int) expected, LARGEST_CHUNK_BYTES);
    ByteBuf chunk;
    try {
      chunk = allocator.directBuffer(bytes, bytes);
    } catch (OutOfMemoryError e) {
      discard();
      return false;
    }
    sealLastChunk();
    chunks.add(chunk);
    lastChunkOffset = written();
    long address = Buffers.address(chunk);
    Memory.expose(address, bytes);
    use(address, address + bytes, lastChunkOffset);
    return true;
  }

  private boolean exceedsLimit(long bytes) {
    long hardBytes = limit.get().hardBytes();
    return (hardBytes != 0 && bytes > hardBytes) || bytes > settings.effectiveClientBudgetBytes();
  }

  private void sealLastChunk() {
    if (!chunks.isEmpty()) {
      chunks.getLast().writerIndex((int) (written() - lastChunkOffset));
    }
  }

  private static void conceal(ByteBuf chunk) {
    if (Memory.CHECKED) {
      Memory.conceal(Buffers.address(chunk), chunk.capacity());
    }
  }
}
