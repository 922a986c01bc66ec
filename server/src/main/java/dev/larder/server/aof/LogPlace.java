package dev.larder.server.aof;

import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import dev.larder.server.disk.Disk;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where the server's log belongs, and its claim to write there. Guarded by the engine lock.
public final class LogPlace {
  private static final String NO_FOLDER =
      "an embedded server keeps a log only if it is given a dir";

  private final Settings settings;
  private final boolean exists;
  private final Disk disk;
  private final System.Logger log;
  private @Nullable LogFolder folder;

  /// @param exists whether the server has a folder for its files
  /// @throws IllegalArgumentException if the log is on without one
  public LogPlace(Settings settings, boolean exists, Disk disk, System.Logger log) {
    this.settings = settings;
    this.exists = exists;
    this.disk = disk;
    this.log = log;
    if (!exists && settings.log().enabled) {
      throw new IllegalArgumentException("appendonly is set, but " + NO_FOLDER);
    }
  }

  Path manifestFile() {
    return settings
        .server()
        .dir
        .resolve(settings.log().folderName)
        .resolve(settings.log().fileName + Manifest.SUFFIX);
  }

  /// The manifest, or else the one file in which Redis kept its log before 7.0.
  Optional<Path> find() {
    Path single = settings.server().dir.resolve(settings.log().fileName);
    return Stream.of(manifestFile(), single)
        .filter(file -> exists && !Files.notExists(file))
        .findFirst();
  }

  /// Gives the folder, which is then this server's to write. The settings may have moved it.
  LogFolder claim() throws IOException {
    if (!exists) {
      throw new IOException(NO_FOLDER);
    }
    if (folder == null || !folder.isAt(manifestFile())) {
      release();
      folder = LogFolder.open(disk, manifestFile());
    }
    return folder;
  }

  /// Whether the folder that it has claimed is still there.
  boolean stands() {
    return folder != null && folder.isAt(manifestFile());
  }

  /// A log that moved, or one that stayed, would be missed by some later start.
  void refuseToMove() {
    if (folder != null && !folder.manifestFile().equals(manifestFile())) {
      throw new SettingException("dir cannot change while the log is on or is being rewritten", "");
    }
  }

  /// Marks any log that is there, but not in use, as lacking changes that the snapshot has.
  void noteOutdated() {
    try {
      if (Files.exists(manifestFile())) {
        claim().noteOutdatedBy(snapshotFile());
      }
    } catch (IOException e) {
      log.log(
          Level.WARNING,
          "Cannot mark the log of %s as outdated: %s"
              .formatted(manifestFile(), FileErrors.reason(e)));
    } finally {
      release();
    }
  }

  /// Either may have writes that the other lacks, and the next save would destroy the snapshot's.
  void refuseIfOutdated() throws IOException {
    if (claim().isOutdatedBy(snapshotFile()) && Files.exists(snapshotFile())) {
      throw new IOException(
          ("Cannot start: %s was saved while the log was off, and has writes that the log lacks."
               + " Move %s away to go on from the snapshot, or the snapshot to go on from the log.")
              .formatted(snapshotFile(), manifestFile().getParent()));
    }
  }

  void release() {
    try (LogFolder _ = folder) {
      folder = null;
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot remove the log's lock file: " + FileErrors.reason(e));
    }
  }

  private Path snapshotFile() {
    return settings.server().dir.resolve(settings.snapshots().fileName);
  }
}
