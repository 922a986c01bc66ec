package dev.larder.resp;

/// A client sent something that is not a request. Nothing after it on that connection can be read.
public final class ProtocolException extends RuntimeException {
  ProtocolException(String problem) {
    super("Protocol error: " + problem, null, false, false);
  }
}
