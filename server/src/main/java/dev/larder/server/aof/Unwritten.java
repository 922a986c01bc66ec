package dev.larder.server.aof;

import dev.larder.server.disk.Disk;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Bytes on their way to a file, in a chain of blocks. One thread may add while another drains, and
/// neither waits for the other.
final class Unwritten implements AutoCloseable {
  private static final int BLOCK_BYTES = 256 << 10;

  private static final class Block {
    final NativeBuffer memory = new NativeBuffer();
    long filled;
    volatile long published;
    long drained;
    volatile @Nullable Block next;

    Block(long bytes) {
      memory.extend(bytes);
    }
  }

  private final AtomicReference<@Nullable Block> spare = new AtomicReference<>();
  private Block head = new Block(BLOCK_BYTES);
  private Block tail = head;
  private long addedBytes;
  private volatile long drainedBytes;

  void add(long address, long bytes) {
    if (bytes > tail.memory.size() - tail.filled) {
      Block reused = bytes <= BLOCK_BYTES ? spare.getAndSet(null) : null;
      Block block = reused == null ? new Block(Math.max(bytes, BLOCK_BYTES)) : reused;
      publish();
      tail.next = block;
      tail = block;
    }
    Memory.copy(address, tail.memory.address() + tail.filled, bytes);
    tail.filled += bytes;
    addedBytes += bytes;
  }

  /// Lets what has been added be drained. A barrier after each addition would wait for all of its
  /// command's cache misses.
  void publish() {
    if (tail.published != tail.filled) {
      tail.published = tail.filled;
    }
  }

  /// For the thread that adds.
  long bytes() {
    return addedBytes - drainedBytes;
  }

  long drainedBytes() {
    return drainedBytes;
  }

  /// After a failure, the next call goes on from the first byte that the file did not take.
  void drainTo(Disk.File file) throws IOException {
    while (true) {
      // In this order, since a block that has a successor is filled no further.
      Block next = head.next;
      write(head, head.published, file);
      if (next == null) {
        return;
      }
      recycle(head);
      head = next;
    }
  }

  @Override
  public void close() {
    for (Block block = head; block != null; block = block.next) {
      block.memory.close();
    }
    Block unused = spare.getAndSet(null);
    if (unused != null) {
      unused.memory.close();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread drains at a time.
  private void write(Block block, long end, Disk.File file) throws IOException {
    while (block.drained < end) {
      int count = (int) Math.min(end - block.drained, Integer.MAX_VALUE / 2);
      ByteBuffer bytes = Memory.asBuffer(block.memory.address() + block.drained, count);
      try {
        file.append(bytes);
      } finally {
        block.drained += bytes.position();
        drainedBytes += bytes.position();
      }
    }
  }

  private void recycle(Block block) {
    block.next = null;
    block.drained = 0;
    block.filled = 0;
    block.published = 0;
    if (block.memory.size() > BLOCK_BYTES || !spare.compareAndSet(null, block)) {
      block.memory.close();
    }
  }
}
