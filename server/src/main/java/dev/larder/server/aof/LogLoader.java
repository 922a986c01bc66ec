package dev.larder.server.aof;

import dev.larder.engine.Engine;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.settings.LogSettings;
import dev.larder.server.settings.ReplicationSettings;
import dev.larder.server.settings.Settings;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.server.snapshot.SnapshotLoads.Loaded;
import dev.larder.server.snapshot.SnapshotLoads.Turns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Loads the server's log, and mends what a crash has left of it.
public final class LogLoader {
  /// Where a file stops being whole.
  private record Tear(Path file, long offset) {}

  private final Engine engine;
  private final LogSettings settings;
  private final ReplicationSettings replication;
  private final LogPlace place;
  private final AppendLog appendLog;
  private final SnapshotLoads loads;
  private final System.Logger log;

  /// The manifest or single file that the start has found.
  private @Nullable Path found;

  private @Nullable Tear tear;

  public LogLoader(
      Engine engine,
      Settings settings,
      LogPlace place,
      AppendLog appendLog,
      SnapshotLoads loads,
      System.Logger log) {
    this.engine = engine;
    this.settings = settings.log();
    replication = settings.server().replication;
    this.place = place;
    this.appendLog = appendLog;
    this.loads = loads;
    this.log = log;
  }

  /// Tells whether the start is to load a log, and not the snapshot.
  ///
  /// @throws UncheckedIOException if the log is on, and is outdated or in use by another server
  public boolean findsLog(Turns turns) {
    turns.tryRun(
        () -> {
          try {
            if (settings.enabled) {
              findLog();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
          }
        });
    return found != null;
  }

  /// Loads the log that was found, and tells whether it came to the end.
  public boolean loadAtStart(Turns turns) throws IOException {
    try {
      return found != null && load(found, turns);
    } catch (IOException e) {
      throw new IOException(
          e.getMessage()
              + ". The log is untouched. Mend it, or move it away to start without its data.",
          e);
    }
  }

  /// Puts the log to work, once the data has loaded from wherever. Needs the engine lock.
  public void finishStart() {
    try {
      boolean resuming = place.manifestFile().equals(found);
      if (resuming && tear != null) {
        cutOff(tear);
      }
      appendLog.open(resuming);
      if (found != null) {
        engine.stats().reset();
        engine.keyspace().stats().reset();
      }
      if (found != null && !resuming && settings.enabled) {
        retireSingleFile(found);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /// Replaces all data with the log's, while the caller holds the engine lock.
  void reload() throws IOException {
    appendLog.settle();
    Path file = place.find().orElseThrow(() -> new IOException("There is no log to load"));
    // A log that does not load must not cost the data.
    var _ = LogCheck.run(file);
    loads.dropAll();
    engine.keyspace().effects().setMuted(true);
    try {
      load(
          file,
          step -> {
            step.run();
            return true;
          });
    } finally {
      engine.keyspace().effects().setMuted(false);
    }
  }

  private void findLog() throws IOException {
    LogFolder folder = place.claim();
    place.refuseIfOutdated();
    found = place.find().orElse(null);
    // A crash in the first rewrite leaves this too, so it must not stop the start.
    if (found == null && folder.highestSequence() > 0) {
      log.log(
          Level.WARNING,
          "There is no "
              + place.manifestFile()
              + ". The log's files beside it are left as they are, and not loaded.");
    }
  }

  private boolean load(Path source, Turns turns) throws IOException {
    LogFiles files = LogFiles.of(source);
    for (Path file : files.paths()) {
      Optional<Long> offset =
          LogFiles.startsWithSnapshot(file)
              ? loads.load(file, RdbLoader.Mode.ALL_KEYS, turns).map(Loaded::endOffset)
              : Optional.of(0L);
      if (offset.isEmpty() || !replay(files, file, offset.get(), turns)) {
        return false;
      }
    }
    return true;
  }

  private boolean replay(LogFiles files, Path file, long offset, Turns turns) throws IOException {
    long startedAt = System.nanoTime();
    try (var replay = new Replay(engine, file, offset, true)) {
      if (!loads.drive(file, replay, turns)) {
        return false;
      }
      files.refuseTearBeforeEnd(file, replay);
      if (replay.isTorn() && !settings.loadsTorn) {
        throw replay.failure(replay.position(), "it breaks off, and aof-load-truncated is no");
      }
      if (replay.isTorn()) {
        tear = new Tear(file, replay.position());
      }
      if (replay.commands() > 0) {
        double seconds = (System.nanoTime() - startedAt) / 1e9;

        log.log(
            Level.INFO,
            String.format(
                Locale.ROOT,
                "Replayed %d commands from %s in %.3f s",
                replay.commands(),
                file,
                seconds));
      }
      Optional<String> failures = replay.failures();
      if (failures.isPresent() && replication.onError.equals("panic")) {
        throw new IOException(failures.get() + ", and propagation-error-behavior is panic");
      }
      failures.ifPresent(warning -> log.log(Level.WARNING, warning));
      return true;
    }
  }

  private void cutOff(Tear torn) throws IOException {
    Path aside = unused(torn.file(), ".torn");
    place.claim().moveTail(torn.file(), torn.offset(), aside);
    log.log(
        Level.WARNING,
        "%s broke off within a command or transaction at byte %d. That much is cut off, and kept in %s"
            .formatted(torn.file(), torn.offset(), aside));
  }

  /// Under its own name it would come back to life if the new log's folder were removed.
  private void retireSingleFile(Path file) throws IOException {
    Path aside = Files.move(file, unused(file, ".old"));
    String torn = tear == null ? "" : ", but for a torn end from byte " + tear.offset();
    log.log(
        Level.WARNING,
        "The log of %s now has the data of %s%s. That file is kept as %s"
            .formatted(place.manifestFile(), file, torn, aside));
  }

  private static Path unused(Path beside, String suffix) {
    Path path = beside.resolveSibling(beside.getFileName() + suffix);
    for (int number = 2; Files.exists(path); number++) {
      path = beside.resolveSibling(beside.getFileName() + suffix + "." + number);
    }
    return path;
  }
}
