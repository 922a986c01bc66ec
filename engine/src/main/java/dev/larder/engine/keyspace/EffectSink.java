package dev.larder.engine.keyspace;

/// Takes the effect stream, under the engine lock.
public interface EffectSink {
  /// Takes the effects of one command, expiry or eviction, as RESP requests. Several come between
  /// `MULTI` and `EXEC`. The bytes must be copied before this returns.
  void accept(long address, long bytes);
}
