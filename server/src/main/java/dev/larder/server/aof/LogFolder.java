package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.larder.resp.Words;
import dev.larder.server.aof.Manifest.Kind;
import dev.larder.server.aof.Manifest.Part;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import dev.larder.server.disk.Claim;
import dev.larder.server.disk.Disk;
import dev.larder.server.disk.Replacement;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The folder of a log, which this server alone may change while it is open. For one thread at a
/// time.
final class LogFolder implements Closeable {
  private static final int COPY_BYTES = 1 << 20;

  private final Disk disk;
  private final Claim claim;
  private final String stem;
  private Manifest manifest;

  private LogFolder(Disk disk, Claim claim, String stem, Manifest manifest) {
    this.disk = disk;
    this.claim = claim;
    this.stem = stem;
    this.manifest = manifest;
  }

  /// Makes the folder if there is none.
  ///
  /// @throws IOException that says what is wrong, and where
  static LogFolder open(Disk disk, Path manifestFile) throws IOException {
    Path folder = requireNonNull(manifestFile.getParent());
    Claim claim;
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectory(folder);
        disk.syncFolder(requireNonNull(folder.getParent()));
      }
      claim = Claim.on(manifestFile);
    } catch (IOException e) {
      throw new IOException("Cannot keep a log in " + folder + ": " + FileErrors.reason(e), e);
    }
    try {
      String name = manifestFile.getFileName().toString();
      return new LogFolder(
          disk,
          claim,
          name.substring(0, name.length() - Manifest.SUFFIX.length()),
          Files.notExists(manifestFile) ? Manifest.EMPTY : Manifest.read(manifestFile));
    } catch (IOException e) {
      claim.close();
      throw e;
    }
  }

  /// Whether it is still the folder of this manifest. It may have been moved or removed.
  boolean isAt(Path manifestFile) {
    return manifestFile().equals(manifestFile) && claim.stands();
  }

  Path manifestFile() {
    return claim.file();
  }

  /// The one on the disk, or an empty one.
  Manifest manifest() {
    return manifest;
  }

  Path path(Part part) {
    return claim.file().resolveSibling(part.name());
  }

  List<Path> liveFiles() {
    return manifest.live().stream().map(this::path).toList();
  }

  /// Names the next file of a kind. It may replace what an unfinished rewrite left, but nothing
  /// whose manifest is only missing.
  Part next(Kind kind) throws IOException {
    long sequence =
        manifest.parts().isEmpty()
            ? highestSequence()
            : manifest.of(kind).stream().mapToLong(Part::sequence).max().orElse(0);
    while (true) {
      sequence++;
      String name = stem + "." + sequence + (kind == Kind.BASE ? ".base.rdb" : ".incr.aof");
      if (manifest.parts().stream().noneMatch(other -> other.name().equals(name))) {
        return new Part(name, sequence, kind);
      }
    }
  }

  /// The highest number in the names of the files that are there, or 0.
  long highestSequence() throws IOException {
    var names = Pattern.compile(Pattern.quote(stem) + "\\.([0-9]{1,17})\\.(base|incr)\\.(rdb|aof)");
    try (Stream<Path> files = Files.list(requireNonNull(claim.file().getParent()))) {
      return files
          .map(file -> names.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .mapToLong(name -> Long.parseLong(name.group(1)))
          .max()
          .orElse(0);
    }
  }

  Disk.File create(Part part) throws IOException {
    return disk.create(path(part));
  }

  void delete(Part part) throws IOException {
    disk.deleteIfExists(path(part));
  }

  /// Opens the file that the log goes on in, once all before it are safely on the disk.
  Disk.File openLastIncrement() throws IOException {
    if (manifest.of(Kind.INCREMENT).isEmpty()) {
      Part first = next(Kind.INCREMENT);
      create(first).close();
      disk.syncFolder(requireNonNull(claim.file().getParent()));
      replaceManifest(manifest.with(first));
    } else if (!isOnDisk(manifest)) {
      // Redis notes where a file ends in its replication stream, which would now become untrue.
      replaceManifest(manifest);
    }
    for (Path file : liveFiles()) {
      cut(file, Files.size(file));
    }
    Path last = liveFiles().getLast();
    return disk.reopen(last, Files.size(last));
  }

  /// After a failure, [#manifest] tells whether the new one is in place, though not yet safely.
  void replaceManifest(Manifest next) throws IOException {
    try {
      writeManifest(next.text());
      manifest = next;
    } catch (IOException e) {
      manifest = isOnDisk(next) ? next : manifest;
      throw e;
    }
  }

  /// Notes that a snapshot has changes that the log lacks. The note is a comment in the manifest,
  /// and so ends in the very step that makes the log current again.
  void noteOutdatedBy(Path snapshot) throws IOException {
    if (!isOutdatedBy(snapshot)) {
      writeManifest(manifest.text() + outdatedNote(snapshot));
    }
  }

  boolean isOutdatedBy(Path snapshot) throws IOException {
    return textOnDisk().contains(outdatedNote(snapshot));
  }

  void deleteHistory() throws IOException {
    List<Part> history = manifest.of(Kind.HISTORY);
    for (Part part : history) {
      delete(part);
    }
    if (!history.isEmpty()) {
      replaceManifest(new Manifest(manifest.live()));
    }
  }

  /// Moves all that follows `offset` to another file.
  void moveTail(Path file, long offset, Path aside) throws IOException {
    try (var channel = FileChannel.open(file).position(offset);
        var copy = new Replacement(disk, aside, false)) {
      for (var bytes = ByteBuffer.allocate(COPY_BYTES); channel.read(bytes.clear()) > 0; ) {
        copy.append(bytes.flip());
      }
      copy.commit();
    }
    cut(file, offset);
  }

  @Override
  public void close() throws IOException {
    claim.close();
  }

  private void cut(Path file, long bytes) throws IOException {
    try (Disk.File opened = disk.reopen(file, bytes)) {
      opened.sync();
    }
  }

  private boolean isOnDisk(Manifest expected) throws IOException {
    return textOnDisk().equals(expected.text());
  }

  private String textOnDisk() throws IOException {
    return Files.exists(claim.file()) ? Files.readString(claim.file(), ISO_8859_1) : "";
  }

  private void writeManifest(String text) throws IOException {
    try (var replacement = new Replacement(disk, claim.file(), false)) {
      replacement.append(ByteBuffer.wrap(text.getBytes(ISO_8859_1)));
      replacement.commit();
    }
  }

  private static String outdatedNote(Path snapshot) {
    return "# outdated by "
        + Words.quote(ByteText.encode(snapshot.getFileName().toString()))
        + "\n";
  }
}
