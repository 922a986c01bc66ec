package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.command.Gate;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.server.config.FileErrors;
import dev.larder.server.disk.Disk;
import dev.larder.server.settings.SnapshotSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides when the server's snapshot is written, and keeps the record of how that went. Its
/// methods need the engine lock.
public final class Saver {
  private static final long RETRY_MILLIS = 5_000;
  private static final long POLL_MILLIS = 2;

  private final Engine engine;
  private final Keyspace keyspace;
  private final SnapshotSettings settings;
  private final SnapshotPlace place;
  private final Disk disk;
  private final System.Logger log;
  private final Gate refusal;
  private @Nullable SnapshotWriter running;
  private boolean cancelled;
  private boolean scheduled;
  private boolean failing;
  private boolean stopped;
  private long flushesSeen;
  private long changesSaved;
  private long changesAtInstant;
  private long savedAtMillis;
  private long startedAtMillis;
  private long lastBackgroundSeconds = -1;
  private long saves;

  public Saver(
      Engine engine, SnapshotSettings settings, SnapshotPlace place, Disk disk, System.Logger log) {
    this.engine = engine;
    this.settings = settings;
    this.place = place;
    this.disk = disk;
    this.log = log;
    keyspace = engine.keyspace();
    savedAtMillis = keyspace.now();
    refusal = new FailingDiskGate(settings);
    engine.addChore(this::keepUp);
    engine.info().add(InfoSection.PERSISTENCE, this::describe);
  }

  public boolean hasSavePoints() {
    return !settings.savePoints.isEmpty();
  }

  /// Saves while all clients wait, in place of any save in the background.
  public void save() throws IOException {
    endRunning();
    try (SnapshotWriter writer = newWriter()) {
      writer.finish();
      if (writer.failure().isPresent()) {
        throw new IOException(writer.failure().get());
      }
      noteSuccess(writer);
    } catch (IOException e) {
      throw new IOException(logFailure(FileErrors.reason(e)), e);
    }
  }

  /// Abandons any save in the background, and starts no more.
  public void stop() {
    stopped = true;
    endRunning();
  }

  boolean isRunning() {
    return running != null;
  }

  long savedAtMillis() {
    return savedAtMillis;
  }

  /// Has a save start in the background as soon as it can.
  void schedule() {
    scheduled = true;
  }

  /// Starts a save in the background, and gives the reason if it cannot.
  Optional<String> start() {
    scheduled = false;
    cancelled = false;
    try {
      running = newWriter();
      keyspace.snapshots().beginIfIdle();
      return Optional.empty();
    } catch (IOException e) {
      setFailing(true);
      return Optional.of(logFailure(FileErrors.reason(e)));
    }
  }

  /// Notes that the data is now that of the file.
  void noteReloaded() {
    flushesSeen = keyspace.fullFlushes();
    changesSaved = keyspace.changeCount();
  }

  private SnapshotWriter newWriter() throws IOException {
    startedAtMillis = keyspace.now();
    return new SnapshotWriter(
        engine,
        disk,
        place.claim(),
        settings,
        () -> {
          changesAtInstant = keyspace.changeCount();
          return Map.of();
        });
  }

  private long keepUp() {
    if (flushesSeen != keyspace.fullFlushes()) {
      flushesSeen = keyspace.fullFlushes();
      forgetFlushedData();
    }
    if (running != null && running.isDone()) {
      conclude(running);
    }
    if (running == null && !stopped && !engine.loading().isOn() && (scheduled || isDue())) {
      var _ = start();
    }
    return running == null ? Long.MAX_VALUE : POLL_MILLIS;
  }

  /// As in Redis, a restart must not bring back what `FLUSHALL` removed.
  private void forgetFlushedData() {
    if (running != null) {
      running.cancel();
      cancelled = true;
    }
    scheduled |= hasSavePoints();
  }

  private boolean isDue() {
    if (failing) {
      return hasSavePoints() && Math.abs(keyspace.now() - startedAtMillis) >= RETRY_MILLIS;
    }
    long seconds = Math.abs(keyspace.now() - savedAtMillis) / 1000;
    for (int i = 0; i < settings.savePoints.size(); i++) {
      SnapshotSettings.SavePoint point = settings.savePoints.get(i);
      if (seconds >= point.seconds() && keyspace.changeCount() - changesSaved >= point.changes()) {
        return true;
      }
    }
    return false;
  }

  private void conclude(SnapshotWriter writer) {
    endRunning();
    lastBackgroundSeconds = secondsSinceStart();
    if (writer.failure().isEmpty()) {
      noteSuccess(writer);
    } else if (!cancelled) {
      logFailure(writer.failure().get());
      setFailing(true);
    }
  }

  private void endRunning() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  private void noteSuccess(SnapshotWriter writer) {
    saves++;
    savedAtMillis = keyspace.now();
    changesSaved = changesAtInstant;
    setFailing(false);
    log.log(Level.INFO, "Saved " + writer.keysWritten() + " keys to " + place.file());
  }

  private String logFailure(String reason) {
    String message = "Cannot save " + place.file() + ": " + reason;
    log.log(Level.WARNING, message);
    return message;
  }

  private void setFailing(boolean newFailing) {
    failing = newFailing;
    engine.gates().set(refusal, failing);
  }

  private long secondsSinceStart() {
    return Math.max(0, keyspace.now() - startedAtMillis) / 1000;
  }

  private void describe(Fields fields) {
    fields.put("rdb_changes_since_last_save", keyspace.changeCount() - changesSaved);
    fields.put("rdb_bgsave_in_progress", running != null || scheduled);
    fields.put("rdb_last_save_time", savedAtMillis / 1000);
    fields.put("rdb_last_bgsave_status", failing ? "err" : "ok");
    fields.put("rdb_last_bgsave_time_sec", lastBackgroundSeconds);
    fields.put("rdb_current_bgsave_time_sec", running == null ? -1 : secondsSinceStart());
    fields.put("rdb_saves", saves);
  }
}
