package dev.larder.lua;

import java.lang.foreign.MemorySegment;

/// Keeps an interpreter within its memory limit.
///
/// While Lua code runs it allocates through [#reallocate], which can refuse. While Java runs, Lua's
/// own allocator is in place: a refusal would unwind through Java, and a call into Java costs more
/// than the allocation. Java [announces][#expect] what it is about to take instead.
final class Heap {
  private static final int GC_COLLECT = 2;
  private static final int GC_KILOBYTES = 3;
  private static final int GC_ODD_BYTES = 4;
  private static final int GC_STEP = 5;
  private static final int GC_SET_PAUSE = 6;

  /// Java starts a cycle of the collector when the heap has grown so many times over, between
  /// scripts, where freeing is cheap. Lua starts one only for a script that takes it further.
  private static final int GROWTH_PER_CYCLE = 3;

  /// Enough for a whole cycle over a heap that holds little but the libraries.
  private static final int STEP_KILOBYTES = 128;

  /// Java may take this much between two looks at the limit.
  private static final long UNCHECKED_BYTES = 64 << 10;

  /// Garbage that is not worth a full collection.
  private static final long SLACK_BYTES = 8 << 20;

  private final long state;
  private final Host host;
  private final MemorySegment plainAllocator;
  private long uncheckedBytes;
  private long liveBytes;
  private boolean crowded;
  private boolean cycling;

  /// Whether [#liveBytes] was measured in the middle of a script.
  private boolean strained;

  Heap(long state, Host host) {
    this.state = state;
    this.host = host;
    plainAllocator = MemorySegment.ofAddress(Api.call(Api.GET_ALLOCATOR, state, 0));
    Api.call(Api.GC, state, GC_SET_PAUSE, 100 * (GROWTH_PER_CYCLE + 1));
  }

  long limitBytes() {
    return host.memoryLimitBytes();
  }

  long usedBytes() {
    return roughBytes() + (int) Api.call(Api.GC, state, GC_ODD_BYTES);
  }

  void useAllocator(long function) {
    Api.call(Api.SET_ALLOCATOR, state, function);
  }

  void usePlainAllocator() {
    useAllocator(plainAllocator.address());
  }

  /// Lua's allocator, but for giving 0 past the limit.
  long reallocate(long block, long oldBytes, long newBytes) {
    if (newBytes > oldBytes) {
      long wanted = roughBytes() + newBytes - oldBytes;
      long limit = limitBytes();
      crowded |= wanted > (liveBytes + limit) / 2 + UNCHECKED_BYTES;
      if (wanted > limit) {
        return 0;
      }
    }
    return Api.call(plainAllocator, 0, block, oldBytes, newBytes);
  }

  /// Whether half of the room that the last full collection left is gone. Lua's own pace follows
  /// the number of allocations more than their size, so large garbage could fill the rest.
  boolean isCrowded() {
    return crowded;
  }

  /// @throws LuaError if there is no room for `bytes` more
  void expect(long bytes) {
    uncheckedBytes += bytes;
    if (uncheckedBytes > UNCHECKED_BYTES) {
      uncheckedBytes = 0;
      requireRoom(bytes);
    }
  }

  /// Frees all that a hungry script left behind, or else takes a step if one is due.
  void tidy() {
    long excess = roughBytes() - GROWTH_PER_CYCLE * liveBytes;
    if (crowded || strained || excess > SLACK_BYTES) {
      collect();
      strained = false;
    } else if (cycling || excess > 0) {
      cycling = (int) Api.enter(Api.GC, state, GC_STEP, STEP_KILOBYTES, 0) == 0;
      if (!cycling) {
        liveBytes = roughBytes();
      }
    }
  }

  void collect() {
    Api.enter(Api.GC, state, GC_COLLECT, 0, 0);
    liveBytes = roughBytes();
    crowded = false;
    cycling = false;
    strained = true;
  }

  private void requireRoom(long bytes) {
    if (roughBytes() + bytes > limitBytes()) {
      collect();
      if (liveBytes + bytes > limitBytes()) {
        throw LuaError.outOfMemory();
      }
    }
  }

  private long roughBytes() {
    return (long) (int) Api.call(Api.GC, state, GC_KILOBYTES) << 10;
  }
}
