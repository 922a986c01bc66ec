package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Loads the server's snapshot at the start, while clients are told `LOADING`.
public final class Startup {
  /// Runs one step under the engine lock, unless the server is stopping.
  public interface Turns {
    boolean tryRun(Runnable step);
  }

  private static final long REPORT_EVERY_NANOS = 2_000_000_000L;

  private final Engine engine;
  private final System.Logger log;

  /// Guarded by the engine lock.
  private @Nullable SnapshotReader reading;

  private long startedAtMillis;
  private long startedAtNanos;
  private Inventory loaded = new Inventory();

  public Startup(Engine engine, System.Logger log) {
    this.engine = engine;
    this.log = log;
    engine.info().add(InfoSection.PERSISTENCE, this::describe);
  }

  /// Tells whether it came to the end, or was stopped. It must not be called under the engine lock.
  public boolean load(Path file, Turns turns) throws IOException {
    if (Files.notExists(file)) {
      return true;
    }
    startedAtNanos = System.nanoTime();
    try (var reader = new SnapshotReader(engine, file, RdbLoader.Mode.LIVE_KEYS)) {
      boolean going = turns.tryRun(() -> begin(reader));
      for (long reportedAt = startedAtNanos; going && reading != null; ) {
        going = turns.tryRun(() -> loadSome(reader));
        if (System.nanoTime() - reportedAt >= REPORT_EVERY_NANOS) {
          reportedAt = System.nanoTime();
          log.log(Level.INFO, "Loading %s: %d%%".formatted(file, (int) percent(reader)));
        }
      }
      if (going) {
        report(file);
      }
      return going;
    } catch (UncheckedIOException e) {
      throw new IOException(
          e.getMessage() + ". The file is untouched. To start without its data, move it away.", e);
    }
  }

  private void begin(SnapshotReader reader) {
    reading = reader;
    startedAtMillis = engine.keyspace().now();
  }

  private void loadSome(SnapshotReader reader) {
    try {
      if (!reader.loadSome()) {
        loaded = reader.inventory();
        reading = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void report(Path file) {
    log.log(
        Level.INFO,
        String.format(
            Locale.ROOT,
            "Loaded %d keys from %s in %.3f s, and left out %d that had expired",
            loaded.keys - loaded.expiredKeys,
            file,
            elapsedSeconds(),
            loaded.expiredKeys));
    if (!loaded.skippedModules.isEmpty()) {
      log.log(
          Level.WARNING,
          "Left out what these modules had saved beside the keys, such as search indexes: "
              + String.join(", ", loaded.skippedModules));
    }
  }

  private void describe(Fields fields) {
    fields.put("loading", engine.loading().isOn());
    fields.put("rdb_last_load_keys_expired", loaded.expiredKeys);
    fields.put("rdb_last_load_keys_loaded", loaded.keys - loaded.expiredKeys);
    if (reading != null) {
      double percent = percent(reading);
      fields.put("loading_start_time", startedAtMillis / 1000);
      fields.put("loading_total_bytes", reading.fileBytes());
      fields.put("loading_loaded_bytes", reading.position());
      fields.put("loading_loaded_perc", String.format(Locale.ROOT, "%.2f", percent));
      fields.put(
          "loading_eta_seconds",
          percent == 0 ? 1 : (long) (elapsedSeconds() * (100 - percent) / percent));
    }
  }

  private double elapsedSeconds() {
    return (System.nanoTime() - startedAtNanos) / 1e9;
  }

  private static double percent(SnapshotReader reader) {
    return 100.0 * reader.position() / Math.max(1, reader.fileBytes());
  }
}
