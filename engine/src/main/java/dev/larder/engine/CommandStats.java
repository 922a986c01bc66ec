package dev.larder.engine;

/// Counts since the start, or the last reset.
public final class CommandStats {
  long commands;
  long errors;
  long peakMemoryBytes;

  public long commands() {
    return commands;
  }

  public long errors() {
    return errors;
  }

  /// The most memory in use at the end of any batch.
  public long peakMemoryBytes() {
    return peakMemoryBytes;
  }

  public void reset() {
    commands = 0;
    errors = 0;
    peakMemoryBytes = 0;
  }
}
