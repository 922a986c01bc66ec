package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.script.Libraries;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Loads snapshots in slices, between which clients are told `LOADING`. Its loads are for a thread
/// that does not hold the engine lock.
public final class SnapshotLoads {
  /// Runs one step under the engine lock, unless the load is to stop.
  public interface Turns {
    boolean tryRun(Runnable step);
  }

  /// A file that loads in slices.
  public interface Source {
    /// Loads the next slice, and tells whether there are more.
    boolean loadSome() throws IOException;

    long position();

    long fileBytes();
  }

  /// What a snapshot held, and where in its file it ends.
  public record Loaded(Inventory inventory, long endOffset) {}

  private static final long REPORT_EVERY_NANOS = 2_000_000_000L;

  private final Engine engine;
  private final System.Logger log;

  /// Guarded by the engine lock.
  private Inventory loaded = new Inventory();

  private long startedAtMillis;
  private long startedAtNanos;
  private Optional<Inventory> atStart = Optional.empty();
  private volatile @Nullable Source reading;

  public SnapshotLoads(Engine engine, System.Logger log) {
    this.engine = engine;
    this.log = log;
    engine.info().add(InfoSection.PERSISTENCE, this::describe);
  }

  /// Loads the server's own snapshot if there is one, and tells whether it came to the end.
  public boolean loadAtStart(Path file, Turns turns) throws IOException {
    try {
      if (Files.notExists(file)) {
        return true;
      }
      atStart = load(file, RdbLoader.Mode.LIVE_KEYS, turns).map(Loaded::inventory);
      return atStart.isPresent();
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + ". The file is untouched. To start without its data, move it away.", e);
    }
  }

  /// What the server's own snapshot held, if it started from that.
  public Optional<Inventory> loadedAtStart() {
    return atStart;
  }

  /// Removes every key and function, and puts nothing in the effect stream. It needs the engine
  /// lock. Snapshots that have been taken go on.
  public void dropAll() {
    engine.keyspace().flush(engine.keyspace().databases(), true);
    engine.scripting().libraries().restore(List.of(), Libraries.Policy.FLUSH, true);
  }

  /// Adds what a file starts with to the data, and gives nothing if it was stopped. The caller
  /// keeps [Engine#loading] on meanwhile, and [drops][#dropAll] what an unfinished load leaves.
  ///
  /// @throws IOException that names the file, the offset and the problem
  public Optional<Loaded> load(Path file, RdbLoader.Mode mode, Turns turns) throws IOException {
    try (var reader = new SnapshotReader(engine, file, mode)) {
      return load(file, reader, turns);
    }
  }

  /// The same, with a reader that the caller closes.
  public Optional<Loaded> load(Path file, SnapshotReader reader, Turns turns) throws IOException {
    if (!drive(file, reader, turns) || !turns.tryRun(() -> loaded = reader.inventory())) {
      return Optional.empty();
    }
    report(file);
    return Optional.of(new Loaded(reader.inventory(), reader.position()));
  }

  /// Loads any file with reports of its progress, and tells whether it came to the end. It waits
  /// for a load that has been stopped to notice.
  public synchronized boolean drive(Path file, Source source, Turns turns) throws IOException {
    try {
      return takeTurns(file, source, turns);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      reading = null;
    }
  }

  private boolean takeTurns(Path file, Source reader, Turns turns) {
    boolean going = turns.tryRun(() -> begin(reader));
    for (long reportedAt = System.nanoTime(); going && reading != null; ) {
      going = turns.tryRun(() -> loadSome(reader));
      if (System.nanoTime() - reportedAt >= REPORT_EVERY_NANOS) {
        reportedAt = System.nanoTime();
        log.log(Level.INFO, "Loading %s: %d%%".formatted(file, (int) percent(reader)));
      }
    }
    return going;
  }

  private void begin(Source reader) {
    reading = reader;
    startedAtMillis = engine.keyspace().now();
    startedAtNanos = System.nanoTime();
  }

  private void loadSome(Source reader) {
    try {
      if (!reader.loadSome()) {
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
    Source reader = reading;
    if (reader != null) {
      double percent = percent(reader);
      fields.put("loading_start_time", startedAtMillis / 1000);
      fields.put("loading_total_bytes", reader.fileBytes());
      fields.put("loading_loaded_bytes", reader.position());
      fields.put("loading_loaded_perc", String.format(Locale.ROOT, "%.2f", percent));
      fields.put(
          "loading_eta_seconds",
          percent == 0 ? 1 : (long) (elapsedSeconds() * (100 - percent) / percent));
    }
  }

  private double elapsedSeconds() {
    return (System.nanoTime() - startedAtNanos) / 1e9;
  }

  private static double percent(Source reader) {
    return 100.0 * reader.position() / Math.max(1, reader.fileBytes());
  }
}
