package dev.larder.server.snapshot;

import dev.larder.server.config.FileErrors;
import dev.larder.server.config.SettingException;
import dev.larder.server.disk.Claim;
import dev.larder.server.settings.Settings;
import dev.larder.server.settings.SnapshotSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Where the server's snapshot belongs, and its claim to write there.
public final class SnapshotPlace implements AutoCloseable {
  private static final String NO_FOLDER = "an embedded server saves only if it is given a dir";

  private final Settings settings;
  private final System.Logger log;
  private @Nullable Claim claim;

  /// @throws IllegalArgumentException if save points were given without a folder
  public SnapshotPlace(Settings settings, System.Logger log) {
    this.settings = settings;
    this.log = log;
    SnapshotSettings snapshots = settings.snapshots();
    if (!exists()) {
      settings.configuration().get("save").defaultTo("");
    }
    if (!exists() && !snapshots.savePoints.isEmpty()) {
      throw new IllegalArgumentException("save is set, but " + NO_FOLDER);
    }
    settings.configuration().onChange(this::refuseSavePointsWithoutFolder, "save");
  }

  public boolean exists() {
    return !settings.snapshots().keepsNoFiles
        && (settings.snapshots().folderGiven || settings.configuration().get("dir").wasGiven());
  }

  public Path file() {
    return settings.server().dir.resolve(settings.snapshots().fileName);
  }

  /// Stops a server from starting to save to another's file, or from taking writes that its folder
  /// will never hold. A disk that is only full may still be loaded from.
  public void claimAtStart() throws IOException {
    try {
      if (!settings.snapshots().savePoints.isEmpty()) {
        claim();
      }
    } catch (Claim.TakenException e) {
      throw new IOException(
          "Cannot start: "
              + e.getMessage()
              + ". Give this one another dir or dbfilename, or turn snapshots off with save \"\".",
          e);
    } catch (IOException e) {
      String problem = "Snapshots to " + file() + " will fail: " + FileErrors.reason(e);
      if (settings.snapshots().stopsWritesOnFailure && !Files.isWritable(settings.server().dir)) {
        throw new IOException(
            problem + ". Give a dir that this user may write to, or turn them off with save \"\".",
            e);
      }
      log.log(Level.WARNING, problem);
    }
  }

  /// Gives the file, which is then this server's to write. The settings may have moved it.
  Path claim() throws IOException {
    if (!exists()) {
      throw new IOException(NO_FOLDER);
    }
    if (claim == null || !claim.file().equals(file()) || !claim.stands()) {
      close();
      claim = Claim.on(file());
    }
    return claim.file();
  }

  @Override
  public void close() {
    try (Claim _ = claim) {
      claim = null;
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot remove the snapshot's lock file: " + FileErrors.reason(e));
    }
  }

  private void refuseSavePointsWithoutFolder() {
    if (!exists() && !settings.snapshots().savePoints.isEmpty()) {
      throw new SettingException(NO_FOLDER, "");
    }
  }
}
