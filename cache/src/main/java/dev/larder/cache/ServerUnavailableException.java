package dev.larder.cache;

import org.jspecify.annotations.Nullable;

/// The cache server could not be reached, did not answer in time, or refused a request.
///
/// Reads and invalidations absorb this. It reaches callers only from operations that mean nothing
/// without the server, such as queueing a write.
public final class ServerUnavailableException extends RuntimeException {
  public ServerUnavailableException(String message) {
    super(message);
  }

  public ServerUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
