package dev.larder.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs of equal pages, first fit by address.
///
/// A freed run stays resident, for cheap reuse, until [#discardIdle] returns it to the system. Gaps
/// between runs therefore cost address space only, and runs never need compacting.
final class PageHeap {
  /// Up to here, pages become resident only as they are written, since most are part filled.
  private static final long SMALL_HEAP_BYTES = 32 << 20;

  private final int pageBytes;
  private final List<@Nullable Chunk> chunks = new ArrayList<>();
  private long takenPages;
  private long idlePages;

  PageHeap(int pageBytes) {
    this.pageBytes = pageBytes;
  }

  long take(long bytes) {
    int length = pagesFor(bytes);
    for (int number = 0; number < chunks.size(); number++) {
      Chunk chunk = chunks.get(number);
      if (chunk != null) {
        int start = chunk.findRun(length);
        if (start >= 0) {
          return take(chunk, start, length);
        }
      }
    }
    Chunk chunk = addChunk();
    return take(chunk, chunk.findRun(length), length);
  }

  void giveBack(long address, long bytes) {
    int length = pagesFor(bytes);
    requireNonNull(chunks.get(Chunk.numberAt(address))).giveBack(address, length);
    takenPages -= length;
    idlePages += length;
  }

  /// Returns up to about `bytes` of idle pages to the system, highest first.
  void discardIdle(long bytes) {
    long goal = Math.max(0, idlePages - pagesFor(bytes));
    for (int number = chunks.size() - 1; number >= 0 && idlePages > goal; number--) {
      Chunk chunk = chunks.get(number);
      if (chunk == null) {
        continue;
      }
      for (int discarded = 1; discarded > 0 && idlePages > goal; idlePages -= discarded) {
        discarded = chunk.discardIdleRun((int) (idlePages - goal));
      }
      if (chunk.isUnused()) {
        chunk.unmap();
        chunks.set(number, null);
      }
    }
  }

  long takenBytes() {
    return takenPages * pageBytes;
  }

  long idleBytes() {
    return idlePages * pageBytes;
  }

  void close() {
    chunks.stream().filter(Objects::nonNull).forEach(Chunk::unmap);
    chunks.clear();
  }

  private long take(Chunk chunk, int start, int length) {
    int reused = chunk.take(start, length);
    idlePages -= reused;
    takenPages += length;
    if (reused < length && takenBytes() > SMALL_HEAP_BYTES) {
      SystemMemory.populate(chunk.addressOf(start), (long) length * pageBytes);
    }
    return chunk.addressOf(start);
  }

  private Chunk addChunk() {
    if (!chunks.contains(null)) {
      chunks.add(null);
    }
    int number = chunks.indexOf(null);
    var chunk = new Chunk(number, pageBytes);
    chunks.set(number, chunk);
    return chunk;
  }

  private int pagesFor(long bytes) {
    return (int) Math.ceilDiv(bytes, pageBytes);
  }
}
