package dev.larder.server.net;

/// Counts since the start, or the last reset. Guarded by the engine lock.
public final class NetworkStats {
  long accepted;
  long rejected;
  long bytesIn;
  long bytesOut;
  long droppedForInput;
  long droppedForOutput;
  long droppedForBudget;

  public long accepted() {
    return accepted;
  }

  /// Connections refused by `maxclients` or protected mode.
  public long rejected() {
    return rejected;
  }

  public long bytesIn() {
    return bytesIn;
  }

  public long bytesOut() {
    return bytesOut;
  }

  /// Clients closed by `client-query-buffer-limit`.
  public long droppedForInput() {
    return droppedForInput;
  }

  /// Clients closed by `client-output-buffer-limit`.
  public long droppedForOutput() {
    return droppedForOutput;
  }

  /// Clients closed by `maxmemory-clients`.
  public long droppedForBudget() {
    return droppedForBudget;
  }

  public void reset() {
    accepted = 0;
    rejected = 0;
    bytesIn = 0;
    bytesOut = 0;
    droppedForInput = 0;
    droppedForOutput = 0;
    droppedForBudget = 0;
  }
}
