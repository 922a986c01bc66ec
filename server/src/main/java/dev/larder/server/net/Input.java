package dev.larder.server.net;

import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/// The bytes that a connection has received and not yet run.
///
/// Most reads hold whole requests, and those are parsed where Netty put them. Only what outlasts a
/// turn, or arrives in several reads, is copied to a backlog.
final class Input implements AutoCloseable {
  private final Backlogs backlogs;
  private @Nullable NativeBuffer backlog;
  private @Nullable ByteBuf borrowed;
  private long start;
  private long position;
  private long end;

  Input(Backlogs backlogs) {
    this.backlogs = backlogs;
  }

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
    if (borrowed == null && backlog == null) {
      borrowed = buffer;
      view(address, bytes, 0);
      return;
    }
    try {
      settle();
      keep(address, bytes, position - start);
    } finally {
      Memory.conceal(address, bytes);
      buffer.release();
    }
  }

  /// Lets go of what has been parsed. Addresses from before are void.
  void settle() {
    if (size() == 0) {
      close();
    } else if (backlog == null) {
      long borrowedStart = start;
      long borrowedBytes = end - start;
      keep(position, size(), 0);
      giveBack(borrowedStart, borrowedBytes);
    } else if (position - start >= size()) {
      backlog.dropFront(position - start);
      view(backlog.address(), backlog.size(), 0);
    }
  }

  @Override
  public void close() {
    giveBack(start, end - start);
    if (backlog != null) {
      backlogs.giveBack(backlog);
      backlog = null;
    }
    view(0, 0, 0);
  }

  private void keep(long address, long bytes, long parsedBytes) {
    NativeBuffer buffer = backlog == null ? backlogs.take() : backlog;
    if (backlog == null && buffer.capacity() < bytes) {
      // Refused memory must not strand a spare.
      buffer.close();
    }
    backlog = buffer.append(address, bytes);
    view(backlog.address(), backlog.size(), parsedBytes);
  }

  private void view(long address, long bytes, long parsedBytes) {
    start = address;
    position = address + parsedBytes;
    end = address + bytes;
  }

  private void giveBack(long address, long bytes) {
    if (borrowed != null) {
      Memory.conceal(address, bytes);
      borrowed.release();
      borrowed = null;
    }
  }
}
