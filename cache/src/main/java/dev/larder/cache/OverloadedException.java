package dev.larder.cache;

/// The database is not keeping up: a load or a queued write found no room within `maxWait`.
public final class OverloadedException extends RuntimeException {
  OverloadedException(String message) {
    super(message);
  }
}
