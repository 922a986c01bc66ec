package dev.larder.cache;

/// What a cache counts. Each counts keys, so one `getAll` may add many.
public enum CacheEvent {
  /// Answered from this process's memory.
  LOCAL_HIT,
  /// Answered by the server.
  SERVER_HIT,
  /// Answered as absent by a guard, a validator or a deny-list.
  REFUSAL,
  /// Waited for another caller's load.
  WAIT,
  LOAD,
  LOAD_FAILURE,
  /// Went to the database because the server was unavailable or owed an invalidation.
  BYPASS,
  /// Found the gate to the database full.
  OVERLOAD,
  /// Answered with an expired value, because the load failed.
  STALE_HIT,
  /// Loaded but not stored, because the row changed meanwhile or the server failed.
  DISCARDED_FILL,
  /// Could not be encoded or decoded.
  CODEC_FAILURE
}
