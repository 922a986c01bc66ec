package dev.larder.server.console;

/// Ends a request with an HTTP status, and a sentence that says why.
final class Refusal extends RuntimeException {
  final int status;

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }
}
