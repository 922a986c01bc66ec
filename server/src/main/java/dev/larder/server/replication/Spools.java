package dev.larder.server.replication;

import static java.util.Objects.requireNonNull;

import dev.larder.server.settings.ServerSettings;
import dev.larder.server.snapshot.SnapshotPlace;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/// The files that hold a snapshot on its way between servers.
final class Spools {
  private final ServerSettings server;
  private final SnapshotPlace place;

  Spools(ServerSettings server, SnapshotPlace place) {
    this.server = server;
    this.place = place;
  }

  /// The name for a file, in a new folder that no other user can read. The caller
  /// [deletes][#delete] both. The system's temporary folder is the second choice, since it may lie
  /// in memory.
  Path create() throws IOException {
    Path folder =
        hasFolder()
            ? Files.createTempDirectory(server.dir.toAbsolutePath(), prefix())
            : Files.createTempDirectory(prefix());
    return folder.resolve("snapshot.rdb");
  }

  static void delete(Path spool) throws IOException {
    deleteFolder(requireNonNull(spool.getParent()));
  }

  /// Deletes those that a crash has left in `dir`.
  void sweep() throws IOException {
    if (hasFolder()) {
      try (DirectoryStream<Path> left =
          Files.newDirectoryStream(server.dir.toAbsolutePath(), prefix() + "*")) {
        for (Path folder : left) {
          if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            deleteFolder(folder);
          }
        }
      }
    }
  }

  private static void deleteFolder(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "snapshot.rdb*")) {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    }
    Files.delete(folder);
  }

  private boolean hasFolder() {
    return place.exists() && Files.isWritable(server.dir.toAbsolutePath());
  }

  /// Servers that share a folder differ in their ports.
  private String prefix() {
    return "larder-sync-" + Math.max(server.port, server.tls.port) + "-";
  }
}
