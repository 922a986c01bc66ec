package dev.larder.server.net;

import io.netty.buffer.ByteBuf;
import java.lang.foreign.MemorySegment;

/// The addresses of Netty's direct buffers.
final class Buffers {
  private Buffers() {}

  static long address(ByteBuf buffer) {
    return buffer.hasMemoryAddress()
        ? buffer.memoryAddress()
        : MemorySegment.ofBuffer(buffer.nioBuffer(0, buffer.capacity())).address();
  }
}
