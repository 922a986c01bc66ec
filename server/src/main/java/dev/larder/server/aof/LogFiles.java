package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.server.config.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The files of one log, in the order in which they load.
record LogFiles(List<Path> paths) {
  private static final int MAGIC_BYTES = 6;

  /// @param file a manifest, or else the one file of a log
  static LogFiles of(Path file) throws IOException {
    return new LogFiles(
        file.toString().endsWith(Manifest.SUFFIX)
            ? Manifest.read(file).live().stream()
                .map(part -> file.resolveSibling(part.name()))
                .toList()
            : List.of(file));
  }

  /// Or should by its name, so that one that has been emptied does not pass for no commands.
  static boolean startsWithSnapshot(Path file) throws IOException {
    return head(file).matches("(?s)REDIS.|VALKEY")
        || (file.toString().endsWith(".base.rdb") && !startsWithCommands(file));
  }

  static boolean startsWithCommands(Path file) throws IOException {
    return head(file).matches("(?s)[*#].*");
  }

  private static String head(Path file) throws IOException {
    try (var in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAGIC_BYTES), ISO_8859_1);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + FileErrors.reason(e), e);
    }
  }

  /// A crash tears only the very end of a log, and never a base that a rewrite has made.
  void refuseTearBeforeEnd(Path file, Replay replayed) throws IOException {
    for (Path later : paths.subList(paths.indexOf(file) + 1, paths.size())) {
      if (replayed.isTorn() && (file.toString().endsWith(".base.aof") || !head(later).isEmpty())) {
        throw replayed.failure(replayed.position(), "it breaks off, and another file follows");
      }
    }
  }
}
