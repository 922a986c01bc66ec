package dev.larder.server.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.uring.AbstractIoUringBufferRingAllocator;

/// Sizes the buffers that many of io_uring's reads share. Small ones stay in the processor's cache.
/// Large ones cut fewer long requests in two, each of which must then be copied.
final class ReceiveBuffers extends AbstractIoUringBufferRingAllocator {
  private static final int SMALL_BYTES = 256 << 10;

  /// The most that Netty's allocator pools.
  private static final int LARGE_BYTES = 1 << 20;

  private static final int LONG_READ_BYTES = 32 << 10;

  /// Roughly the mean of the last eight reads.
  private int usualReadBytes;

  ReceiveBuffers() {
    super(ByteBufAllocator.DEFAULT, false);
  }

  @Override
  public void lastBytesRead(int attempted, int actual) {
    usualReadBytes += (actual - usualReadBytes) >> 3;
  }

  @Override
  protected int nextBufferSize() {
    return usualReadBytes < LONG_READ_BYTES ? SMALL_BYTES : LARGE_BYTES;
  }
}
