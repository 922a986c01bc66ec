package dev.larder.server.replication;

import dev.larder.resp.RespWriter;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// The latest part of a replication stream, in blocks of one size.
final class Backlog implements AutoCloseable {
  private static final int BLOCK_BYTES = 64 << 10;

  private final List<NativeBuffer> blocks = new ArrayList<>();
  private final LongSupplier neededFrom;
  private @Nullable NativeBuffer spare;
  private long start;
  private long end;

  /// The address of the next byte, and how many more fit in its block.
  private long tail;

  private long room;

  /// @param neededFrom gives the offset before which it may forget
  Backlog(long offset, LongSupplier neededFrom) {
    this.neededFrom = neededFrom;
    start = offset;
    end = offset;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  long heldBytes() {
    return (long) blocks.size() * BLOCK_BYTES;
  }

  void append(long address, long bytes) {
    for (long done = 0; done < bytes; ) {
      if (room == 0) {
        addBlock();
      }
      long step = Math.min(bytes - done, room);
      Memory.copy(address + done, tail, step);
      tail += step;
      room -= step;
      end += step;
      done += step;
    }
  }

  void copy(long from, long to, RespWriter out) {
    for (long at = from; at < to; ) {
      long inBlock = (at - start) % BLOCK_BYTES;
      long step = Math.min(to - at, BLOCK_BYTES - inBlock);
      out.raw(blocks.get((int) ((at - start) / BLOCK_BYTES)).address() + inBlock, step);
      at += step;
    }
  }

  void trim() {
    int count = (int) Math.max(0, (neededFrom.getAsLong() - start) / BLOCK_BYTES);
    List<NativeBuffer> unneeded = blocks.subList(0, count);
    for (NativeBuffer block : unneeded) {
      closeSpare();
      spare = block;
    }
    unneeded.clear();
    start += (long) count * BLOCK_BYTES;
  }

  @Override
  public void close() {
    blocks.forEach(NativeBuffer::close);
    blocks.clear();
    closeSpare();
  }

  private void addBlock() {
    trim();
    NativeBuffer block = spare == null ? new NativeBuffer() : spare;
    spare = null;
    block.truncate(0);
    tail = block.extend(BLOCK_BYTES);
    room = BLOCK_BYTES;
    blocks.add(block);
  }

  private void closeSpare() {
    if (spare != null) {
      spare.close();
      spare = null;
    }
  }
}
