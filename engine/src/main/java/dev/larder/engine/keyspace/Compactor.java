package dev.larder.engine.keyspace;

import dev.larder.store.Allocator;
import dev.larder.store.MemoryRefusedException;

/// Keeps the resident size close to the size of the data: it moves entries off sparse slabs, and
/// returns free pages to the system.
public final class Compactor {
  private static final int SEGMENTS_PER_SLICE = 2;
  private static final int MOST_SEGMENTS_FOR_WRITERS = 96;

  /// A pass reads every entry. After one, small gaps wait this many times as long as it took.
  private static final int REST_PER_PASS = 8;

  private static final long LEAST_WORTH_A_PASS_BYTES = 4 << 20;

  /// Allows for part-filled slabs of many sizes.
  private static final long GAP_ALLOWANCE_BYTES = 8 << 20;

  /// Free pages that a busy server keeps, since taking them back from the system is slow.
  private static final long KEPT_IDLE_BYTES = 4 << 20;

  private static final long DISCARD_BYTES_PER_SLICE = 1 << 20;
  private static final long REST_MILLIS = 1000;

  private final Keyspace keyspace;
  private final Allocator allocator;
  private final Relocation pass;
  private long gapBytesBeforePass;
  private long gapBytesAfterPass;
  private long movedLastAt;
  private long passStartedAt;
  private long lastPassMillis;
  private boolean lastPassHelped = true;
  private long changesSeen;
  private long changedLastAt;
  private long passes;

  public Compactor(Keyspace keyspace) {
    this.keyspace = keyspace;
    allocator = keyspace.allocator();
    pass = new Relocation(keyspace);
  }

  public boolean isRunning() {
    return pass.isRunning();
  }

  /// The number of passes finished so far.
  public long passes() {
    return passes;
  }

  /// Does a slice of work, and tells whether more is waiting.
  public boolean work() {
    boolean moreToDiscard = discardIdlePages();
    boolean rested = Math.abs(keyspace.now() - movedLastAt) >= REST_PER_PASS * lastPassMillis;
    long worthwhileBytes = allocator.usedBytes() / (rested ? 48 : 8);
    return compact(Math.max(LEAST_WORTH_A_PASS_BYTES, worthwhileBytes), SEGMENTS_PER_SLICE)
        || moreToDiscard;
  }

  /// Makes writers pay their share when they open gaps faster than slices close them.
  public void keepUpWith(long writtenBytes) {
    if (gapBytes() > GAP_ALLOWANCE_BYTES + allocator.usedBytes() / 64) {
      compact(
          LEAST_WORTH_A_PASS_BYTES,
          (int) Math.min(1 + writtenBytes / 1024, MOST_SEGMENTS_FOR_WRITERS));
    }
  }

  /// Returns all free pages now, and starts a pass if that could free any more.
  public void purge() {
    while (allocator.idleBytes() > 0) {
      allocator.discardIdle(allocator.idleBytes());
    }
    lastPassHelped = true;
    compact(1, SEGMENTS_PER_SLICE);
  }

  private boolean compact(long leastGainBytes, int segments) {
    if (!pass.isRunning()) {
      if (!isWorthAPass(leastGainBytes)) {
        return false;
      }
      gapBytesBeforePass = gapBytes();
      passStartedAt = keyspace.now();
      allocator.startCompaction();
    }
    try {
      if (pass.advance(segments)) {
        return true;
      }
    } catch (MemoryRefusedException e) {
      pass.abandon();
    }
    allocator.finishCompaction();
    passes++;
    movedLastAt = keyspace.now();
    lastPassMillis = Math.abs(movedLastAt - passStartedAt);
    gapBytesAfterPass = gapBytes();
    lastPassHelped = gapBytesAfterPass != gapBytesBeforePass;
    return lastPassHelped;
  }

  /// Entries that wait to be freed cannot be moved, and their slabs are about to empty anyway.
  private boolean isWorthAPass(long leastGainBytes) {
    return gapBytes() >= leastGainBytes
        && (lastPassHelped
            || gapBytes() >= gapBytesAfterPass + LEAST_WORTH_A_PASS_BYTES
            || Math.abs(keyspace.now() - movedLastAt) >= REST_MILLIS)
        && !keyspace.reclaimer().hasWork()
        && allocator.reclaimableBytes() >= leastGainBytes;
  }

  private boolean discardIdlePages() {
    if (changesSeen != keyspace.changeCount()) {
      changesSeen = keyspace.changeCount();
      changedLastAt = keyspace.now();
    }
    long kept = Math.abs(keyspace.now() - changedLastAt) < REST_MILLIS ? KEPT_IDLE_BYTES : 0;
    if (allocator.idleBytes() > kept) {
      allocator.discardIdle(DISCARD_BYTES_PER_SLICE);
    }
    return allocator.idleBytes() > kept;
  }

  private long gapBytes() {
    return allocator.activeBytes() - allocator.usedBytes();
  }
}
