package dev.larder.engine.command;

/// What a command does with a key, in the terms of Redis's key specifications.
public enum KeyAccess {
  /// Only reads.
  RO,
  /// Reads and writes.
  RW,
  /// Overwrites without reading.
  OW,
  /// Removes the key.
  RM,
  /// Reveals the value.
  ACCESS,
  /// Changes data that is there.
  UPDATE,
  /// Only adds data.
  INSERT,
  /// Removes data.
  DELETE,
  /// The options decide which of the others apply.
  VARIABLE_FLAGS
}
