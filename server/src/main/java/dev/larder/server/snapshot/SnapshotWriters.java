package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.rdb.Form;
import dev.larder.server.disk.Disk;
import dev.larder.server.settings.SnapshotSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Writes snapshots to files, for saves, log rewrites and replicas. One walk runs at a time, and
/// all requests that wait when it begins share it. None begins by itself while data is loading. Its
/// methods need the engine lock.
public final class SnapshotWriters implements AutoCloseable {
  /// Hears under the engine lock how a snapshot goes, and nothing once it has been cancelled.
  public interface Listener {
    /// This is the instant: the snapshot has every effect so far, and none that follows. Returns
    /// any properties to note in it, such as `repl-id`.
    Map<String, String> taken();

    /// The version of RDB to write, unless the data needs a later one.
    default int version() {
      return Form.COMMON_VERSION;
    }

    /// The file is whole.
    void written(long keys);

    /// It may come without [#taken]. No part of the snapshot is left on the disk.
    void failed(String reason);
  }

  private static final long POLL_MILLIS = 2;

  private final Engine engine;
  private final Disk disk;
  private final SnapshotSettings settings;
  private final List<SnapshotWriter> writers = new ArrayList<>();
  private Runnable onStall = () -> {};

  public SnapshotWriters(Engine engine, Disk disk, SnapshotSettings settings) {
    this.engine = engine;
    this.disk = disk;
    this.settings = settings;
    engine.addChore(this::keepUp);
  }

  /// Has `action` run when a snapshot that [stops all clients][SnapshotWriter#finish] cannot go on.
  /// A sink that needs the engine lock to drain must then leave the walk, or it would never end.
  public void onStall(Runnable action) {
    onStall = action;
  }

  /// Asks for a snapshot that replaces `file` in one step, and survives a loss of power.
  public SnapshotWriter replace(Path file, Listener listener) {
    return start(file, true, listener);
  }

  /// Asks for a snapshot that is only on its way elsewhere. It is written straight to `file` and
  /// not flushed, and may be read [as it grows][SnapshotWriter#bytesWritten].
  public SnapshotWriter spool(Path file, Listener listener) {
    return start(file, false, listener);
  }

  /// Cancels all, and waits for their threads.
  @Override
  public void close() {
    writers.forEach(SnapshotWriter::cancel);
    writers.forEach(SnapshotWriter::close);
    writers.clear();
  }

  private SnapshotWriter start(Path file, boolean lasting, Listener listener) {
    var output = new SnapshotFile(disk, file, lasting, settings);
    var writer = new SnapshotWriter(engine, output, listener, onStall);
    writer.start(writers.stream().filter(earlier -> earlier.file().equals(file)).toList());
    writers.add(writer);
    return writer;
  }

  private long keepUp() {
    // By index, since a listener may ask for another snapshot.
    for (int i = 0; i < writers.size(); i++) {
      if (writers.get(i).isDone()) {
        writers.remove(i--).conclude();
      }
    }
    return writers.isEmpty() ? Long.MAX_VALUE : POLL_MILLIS;
  }
}
