package dev.larder.server.net;

import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/// The bytes that a connection has received and not yet run.
///
/// Most reads hold whole requests, and those are parsed where Netty put them. Only what outlasts a
/// turn, or arrives in several reads, is copied to the backlog.
final class Input implements AutoCloseable {
  private final NativeBuffer backlog = new NativeBuffer();
  private @Nullable ByteBuf borrowed;
  private long start;
  private long position;
  private long end;

  /// The first byte that has not been parsed.
  long position() {
    return position;
  }

  void moveTo(long address) {
    position = address;
  }

  long end() {
    return end;
  }

  long size() {
    return end - position;
  }

  /// Takes over a buffer. Addresses from before are void.
  void add(ByteBuf buffer) {
    long address = Buffers.address(buffer) + buffer.readerIndex();
    int bytes = buffer.readableBytes();
    Memory.expose(address, bytes);
    if (borrowed == null && backlog.size() == 0) {
      borrowed = buffer;
      start = address;
      position = address;
      end = address + bytes;
      return;
    }
    try {
      settle();
      long parsed = position - start;
      backlog.append(address, bytes);
      viewBacklog(parsed);
    } finally {
      Memory.conceal(address, bytes);
      buffer.release();
    }
  }

  /// Lets go of what has been parsed. Addresses from before are void.
  void settle() {
    if (borrowed != null) {
      if (size() > 0) {
        backlog.append(position, size());
      }
      giveBack();
      viewBacklog(0);
    } else if (size() == 0) {
      close();
    } else if (position - start >= size()) {
      backlog.dropFront(position - start);
      viewBacklog(0);
    }
  }

  @Override
  public void close() {
    giveBack();
    backlog.close();
    viewBacklog(0);
  }

  private void viewBacklog(long parsed) {
    start = backlog.address();
    position = start + parsed;
    end = start + backlog.size();
  }

  private void giveBack() {
    if (borrowed != null) {
      Memory.conceal(start, end - start);
      borrowed.release();
      borrowed = null;
    }
  }
}
