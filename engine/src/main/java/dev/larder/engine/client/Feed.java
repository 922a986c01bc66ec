package dev.larder.engine.client;

/// A stream that a session is sent in place of replies, as fast as its connection takes it. It is
/// called under the engine lock.
public interface Feed {
  /// Writes the next bytes to the session's replies, unless its link is backed up. It is called in
  /// each of the connection's turns.
  ///
  /// @param heard whether the client has sent anything since the last call
  void fill(boolean heard);

  /// What it has yet to write, which counts towards the session's output limit.
  long unwrittenBytes();
}
