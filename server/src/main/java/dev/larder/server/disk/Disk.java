package dev.larder.server.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/// The steps that change files.
public interface Disk {
  Disk SYSTEM = new SystemDisk();

  /// A file that is written from start to end.
  interface File extends Closeable {
    /// Writes all that remains of `bytes`. After a failure, their position tells how far it came.
    void append(ByteBuffer bytes) throws IOException;

    /// Returns once what was appended would survive a loss of power. Any thread may call it.
    void sync() throws IOException;
  }

  /// Opens an empty file, in place of any with that name.
  File create(Path path) throws IOException;

  /// Opens a file to append to, having cut it to `bytes`.
  File reopen(Path path, long bytes) throws IOException;

  /// Replaces `to` in one step.
  void rename(Path from, Path to) throws IOException;

  void deleteIfExists(Path path) throws IOException;

  /// Makes the names in a folder survive a loss of power.
  void syncFolder(Path folder) throws IOException;
}
