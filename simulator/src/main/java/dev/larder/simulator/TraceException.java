package dev.larder.simulator;

/// A trace that cannot be used, with a message for the user.
public final class TraceException extends IllegalArgumentException {
  TraceException(String message) {
    super(message);
  }
}
