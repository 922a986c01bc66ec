package dev.larder.server.aof;

import dev.larder.engine.Engine;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.snapshot.SnapshotCheck;
import dev.larder.server.snapshot.SnapshotReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Reads a log as a start would, but keeps no key and runs no command.
public final class LogCheck {
  private LogCheck() {}

  /// Whether a path is that of a log's folder, its manifest or one of its files of commands.
  public static boolean isLog(Path path) throws IOException {
    return Files.isDirectory(path)
        || path.toString().endsWith(Manifest.SUFFIX)
        || path.toString().endsWith(".aof")
        || LogFiles.startsWithCommands(path);
  }

  /// Says what a log holds, in lines for people.
  ///
  /// @throws IOException that says where it is damaged or torn
  public static String run(Path path) throws IOException {
    Path source = Files.isDirectory(path) ? manifestIn(path) : path;
    LogFiles files = LogFiles.of(source);
    var text = new StringBuilder(source + " is sound\n");
    try (Engine engine = SnapshotCheck.newEngine()) {
      for (Path file : files.paths()) {
        text.append(SnapshotCheck.plain(file.getFileName().toString()))
            .append(": ")
            .append(describe(engine, files, file))
            .append('\n');
      }
    }
    return text.toString();
  }

  private static String describe(Engine engine, LogFiles files, Path file) throws IOException {
    String snapshot = "";
    long offset = 0;
    if (LogFiles.startsWithSnapshot(file)) {
      try (var reader = new SnapshotReader(engine, file, RdbLoader.Mode.CHECK)) {
        while (reader.loadSome()) {}
        snapshot = "a snapshot of " + reader.inventory().keys + " keys, and ";
        offset = reader.position();
      }
    }
    try (var replay = new Replay(engine, file, offset, false)) {
      while (replay.loadSome()) {}
      files.refuseTearBeforeEnd(file, replay);
      if (replay.isTorn()) {
        throw new IOException(
            "%s is sound up to byte %d of %d, and then torn, as by a crash. A start cuts that off."
                .formatted(file, replay.position(), replay.fileBytes()));
      }
      return snapshot + replay.commands() + " commands";
    }
  }

  private static Path manifestIn(Path folder) throws IOException {
    try (var files = Files.list(folder)) {
      List<Path> manifests =
          files.filter(file -> file.toString().endsWith(Manifest.SUFFIX)).toList();
      if (manifests.size() != 1) {
        throw new IOException(
            "%s has %d manifests. Name a file, or the folder of one log."
                .formatted(folder, manifests.size()));
      }
      return manifests.getFirst();
    }
  }
}
