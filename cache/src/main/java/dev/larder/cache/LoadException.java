package dev.larder.cache;

/// Carries a loader's checked exception, or the interruption of a wait for a load.
public final class LoadException extends RuntimeException {
  LoadException(Exception cause) {
    super(cause);
  }

  /// Returns an unchecked exception as it is, and keeps the thread's interrupt status.
  static RuntimeException unchecked(Exception cause) {
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return cause instanceof RuntimeException unchecked ? unchecked : new LoadException(cause);
  }
}
