package dev.larder.store;

/// The system would not provide memory. The structure that asked is unchanged.
public final class MemoryRefusedException extends RuntimeException {
  MemoryRefusedException(long bytes) {
    super("the system refused " + bytes + " bytes of memory");
  }

  private MemoryRefusedException(String message) {
    super(message);
  }

  /// Refuses a command's working memory if it is over a limit.
  public static void requireWithin(long bytes, long mostBytes) {
    if (bytes > mostBytes) {
      throw new MemoryRefusedException(
          "the command needs more than " + mostBytes + " bytes of working memory");
    }
  }
}
