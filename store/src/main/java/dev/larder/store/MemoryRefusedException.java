package dev.larder.store;

/// The system would not provide memory. The structure that asked is unchanged.
public final class MemoryRefusedException extends RuntimeException {
  MemoryRefusedException(long bytes) {
    super("the system refused " + bytes + " bytes of memory");
  }
}
