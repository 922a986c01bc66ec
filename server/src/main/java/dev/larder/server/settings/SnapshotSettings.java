package dev.larder.server.settings;

import java.util.List;

/// Guarded by the engine lock.
public final class SnapshotSettings {
  /// Asks for a snapshot once the last is so old, and so much has changed.
  public record SavePoint(long seconds, long changes) {}

  public List<SavePoint> savePoints =
      List.of(new SavePoint(3600, 1), new SavePoint(300, 100), new SavePoint(60, 10_000));

  public String fileName = "dump.rdb";
  public boolean stopsWritesOnFailure = true;
  public boolean checksum = true;
  public boolean syncsEarly = true;

  /// The words of a `SHUTDOWN`, in lower case.
  public List<String> onSigint = List.of("default");

  public List<String> onSigterm = List.of("default");

  /// Whether the server's owner has named its folder in code.
  public boolean folderGiven;

  /// Whether the folder, if one is given, is for another purpose.
  public boolean keepsNoFiles;
}
