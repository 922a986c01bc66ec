package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.command.Gate;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.server.config.FileErrors;
import dev.larder.server.settings.SnapshotSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Decides when the server's snapshot is written, and keeps the record of how that went. Its
/// methods need the engine lock.
public final class Saver {
  private static final long RETRY_MILLIS = 5_000;

  private final Engine engine;
  private final Keyspace keyspace;
  private final SnapshotSettings settings;
  private final SnapshotPlace place;
  private final SnapshotWriters writers;
  private final System.Logger log;
  private final Gate refusal;
  private Supplier<Map<String, String>> properties = Map::of;
  private Runnable atInstant = () -> {};
  private @Nullable SnapshotWriter running;

  private boolean scheduled;
  private boolean failing;
  private boolean stopped;
  private long flushesSeen;
  private long changesSaved;

  private long savedAtMillis;
  private long startedAtMillis;
  private long lastBackgroundSeconds = -1;
  private long saves;

  public Saver(
      Engine engine,
      SnapshotSettings settings,
      SnapshotPlace place,
      SnapshotWriters writers,
      System.Logger log) {
    this.engine = engine;
    this.settings = settings;
    this.place = place;
    this.writers = writers;
    this.log = log;
    keyspace = engine.keyspace();
    savedAtMillis = keyspace.now();
    refusal = new FailingDiskGate(settings);
    engine.addChore(this::keepUp);
    engine.info().add(InfoSection.PERSISTENCE, this::describe);
  }

  /// Has each save note the properties that `source` gives at its instant.
  public void noteInEachSave(Supplier<Map<String, String>> source) {
    properties = source;
  }

  /// Has `action` run at the instant of each save.
  public void onEachSave(Runnable action) {
    atInstant = action;
  }

  public boolean hasSavePoints() {
    return !settings.savePoints.isEmpty();
  }

  /// Saves while all clients wait, in place of any save in the background.
  public void save() throws IOException {
    cancelRunning();
    var attempt = new Attempt(false);
    try {
      newWriter(attempt).finish();
    } catch (IOException e) {
      attempt.failed(FileErrors.reason(e));
    }
    if (attempt.failure != null) {
      throw new IOException(attempt.failure);
    }
  }

  /// Abandons every snapshot in the background, and starts no more saves.
  public void stop() {
    stopped = true;
    running = null;
    writers.close();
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
    var attempt = new Attempt(true);
    try {
      running = newWriter(attempt);
      keyspace.snapshots().beginIfIdle();
    } catch (IOException e) {
      attempt.failed(FileErrors.reason(e));
    }
    return Optional.ofNullable(attempt.failure);
  }

  /// Notes that the data is now that of the file.
  void noteReloaded() {
    flushesSeen = keyspace.fullFlushes();
    changesSaved = keyspace.changeCount();
  }

  private SnapshotWriter newWriter(Attempt attempt) throws IOException {
    startedAtMillis = keyspace.now();
    return writers.replace(place.claim(), attempt);
  }

  private long keepUp() {
    if (flushesSeen != keyspace.fullFlushes()) {
      flushesSeen = keyspace.fullFlushes();
      forgetFlushedData();
    }
    if (running == null && !stopped && !engine.loading().isOn() && (scheduled || isDue())) {
      var _ = start();
      return 0;
    }
    return Long.MAX_VALUE;
  }

  /// As in Redis, a restart must not bring back what `FLUSHALL` removed.
  private void forgetFlushedData() {
    cancelRunning();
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

  private void cancelRunning() {
    if (running != null) {
      running.cancel();
      running = null;
    }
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

  private final class Attempt implements SnapshotWriters.Listener {
    private final boolean inBackground;
    private long changesAtInstant;
    private @Nullable String failure;

    Attempt(boolean inBackground) {
      this.inBackground = inBackground;
    }

    @Override
    public Map<String, String> taken() {
      changesAtInstant = keyspace.changeCount();
      atInstant.run();
      return properties.get();
    }

    @Override
    public void written(long keys) {
      end(false);
      saves++;
      savedAtMillis = keyspace.now();
      changesSaved = changesAtInstant;
      log.log(Level.INFO, "Saved " + keys + " keys to " + place.file());
    }

    @Override
    public void failed(String reason) {
      end(inBackground || failing);
      failure = "Cannot save " + place.file() + ": " + reason;
      log.log(Level.WARNING, failure);
    }

    private void end(boolean newFailing) {
      setFailing(newFailing);
      if (inBackground) {
        running = null;
        lastBackgroundSeconds = secondsSinceStart();
      }
    }
  }
}
