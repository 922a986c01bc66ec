package dev.larder.engine.settings;

/// Who may use something dangerous.
public enum Access {
  NO,
  YES,
  /// Clients on the loopback interface or the Unix socket.
  LOCAL;

  public boolean allows(boolean isLocal) {
    return this == YES || (this == LOCAL && isLocal);
  }
}
