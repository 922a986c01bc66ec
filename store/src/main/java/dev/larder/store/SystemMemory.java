package dev.larder.store;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// The C library's memory calls, on 64-bit Linux and macOS.
final class SystemMemory {
  private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
  private static final long PROT_READ_WRITE = 0x1 | 0x2;
  private static final long MAP_PRIVATE_ANONYMOUS = 0x2 | (MAC ? 0x1000 : 0x20);
  private static final long MAP_FAILED = -1;
  private static final long MADV_DISCARD = MAC ? 5 : 4;
  private static final long MADV_POPULATE_WRITE = 23;

  /// Linking costs start-up time for each distinct signature. Every call here takes up to six
  /// integers in registers and ignores the rest, so one signature serves them all.
  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG));

  private static final MemorySegment MMAP = function("mmap");
  private static final MemorySegment MUNMAP = function("munmap");
  private static final MemorySegment MADVISE = function("madvise");
  private static final MemorySegment REALLOC = function("realloc");
  private static final MemorySegment FREE = function("free");
  private static final long PAGE_BYTES = (int) call(function("getpagesize"), 0, 0, 0, 0);

  private SystemMemory() {}

  static long map(long bytes) {
    long address = call(MMAP, 0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS);
    if (address == MAP_FAILED) {
      throw new MemoryRefusedException(bytes);
    }
    return address;
  }

  /// Maps `bytes`, a power of two, at a multiple of that size.
  static long mapAligned(long bytes) {
    long mapped = map(2 * bytes);
    long aligned = (mapped + bytes - 1) & -bytes;
    if (aligned > mapped) {
      unmap(mapped, aligned - mapped);
    }
    unmap(aligned + bytes, mapped + bytes - aligned);
    return aligned;
  }

  static void unmap(long address, long bytes) {
    call(MUNMAP, address, bytes, 0, 0);
  }

  /// Gives the whole pages in a range back to the system, and keeps their addresses.
  static void discard(long address, long bytes) {
    long start = (address + PAGE_BYTES - 1) & -PAGE_BYTES;
    long end = (address + bytes) & -PAGE_BYTES;
    if (start < end) {
      call(MADVISE, start, end - start, MADV_DISCARD, 0);
    }
  }

  /// Makes a range resident in one call, which costs far less than a fault for each page. Before
  /// Linux 5.14 it does nothing.
  static void populate(long address, long bytes) {
    if (!MAC) {
      call(MADVISE, address, bytes, MADV_POPULATE_WRITE, 0);
    }
  }

  /// Resizes a block of the C heap, or makes one if `address` is 0.
  static long reallocate(long address, long bytes) {
    long moved = call(REALLOC, address, bytes, 0, 0);
    if (moved == 0) {
      throw new MemoryRefusedException(bytes);
    }
    return moved;
  }

  static void free(long address) {
    call(FREE, address, 0, 0, 0);
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker()
        .defaultLookup()
        .find(name)
        .orElseThrow(
            () ->
                new UnsupportedOperationException(
                    "Larder needs Linux or macOS: this system has no " + name));
  }

  /// The last two arguments are those of an anonymous `mmap`: no file, at offset 0.
  private static long call(
      MemorySegment function, long first, long second, long third, long fourth) {
    try {
      return (long) CALL.invokeExact(function, first, second, third, fourth, -1, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException("A call into the C library failed", e);
    }
  }
}
