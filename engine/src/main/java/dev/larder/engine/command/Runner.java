package dev.larder.engine.command;

/// Runs commands as a part of the one that is running, as `EXEC` and scripts do.
public interface Runner {
  /// A batch for [#runNested]. The caller closes it.
  Batch newNestedBatch();

  /// Runs every request and writes its reply. Time stays frozen, nothing is evicted, and their
  /// effects are published with those of the outer command.
  void runNested(Batch batch);

  /// Whether the outer command is a script that may write, and started with no room to.
  boolean isOutOfMemory();
}
