package dev.larder.server.settings;

/// Of the append-only log. Guarded by the engine lock, but for what is volatile.
public final class LogSettings {
  /// When the log is flushed to the disk.
  public enum Fsync {
    EVERYSEC,
    ALWAYS,
    NO
  }

  public boolean enabled;
  public String fileName = "appendonly.aof";
  public String folderName = "appendonlydir";
  public volatile Fsync fsync = Fsync.EVERYSEC;
  public int rewritePercent = 100;
  public long rewriteLeastBytes = 64 << 20;
  public boolean loadsTorn = true;
  public boolean notesTime;
}
