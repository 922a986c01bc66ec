package dev.larder.server.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.TextFiles;
import dev.larder.server.disk.Claim;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The file with a node's id and its last map. No decision waits for it, since a node that has
/// restarted serves nothing until a new map confirms it.
final class NodeFile implements AutoCloseable {
  private static final Pattern CONTENT =
      Pattern.compile("larder-node ([0-9a-f]{40})\r?\n(.*)", Pattern.DOTALL);

  /// What the file holds.
  record Content(String id, SlotMap map) {}

  private final Claim claim;
  private final System.Logger log;
  private final AtomicReference<@Nullable Content> unwritten = new AtomicReference<>();

  NodeFile(Path file, System.Logger log) throws IOException {
    this.log = log;
    try {
      claim = Claim.on(file);
    } catch (IOException e) {
      throw new IOException(
          "Cannot use "
              + file
              + ": "
              + FileErrors.reason(e)
              + ". Each node needs a cluster-config-file of its own.",
          e);
    }
  }

  /// Reads the file, after writing `first` to it if it is missing or empty.
  Content load(Content first) throws IOException {
    Path file = claim.file();
    if (!Files.exists(file) || Files.size(file) == 0) {
      write(first);
    }
    Matcher parts = CONTENT.matcher(Files.readString(file, ISO_8859_1));
    if (!parts.matches()) {
      throw new IOException(
          file
              + " was not written by Larder, whose nodes cannot join a cluster of Redis's. Give"
              + " another cluster-config-file.");
    }
    try {
      return new Content(parts.group(1), SlotMap.parse(parts.group(2)));
    } catch (IllegalArgumentException e) {
      throw new IOException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  void store(Content content, Executor background) {
    unwritten.set(content);
    background.execute(this::writeLatest);
  }

  @Override
  public void close() {
    try {
      claim.close();
    } catch (IOException e) {
      warn(e);
    }
  }

  private synchronized void writeLatest() {
    Content content = unwritten.getAndSet(null);
    try {
      if (content != null) {
        write(content);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void write(Content content) throws IOException {
    TextFiles.replace(claim.file(), "larder-node " + content.id + "\n" + content.map.spelled());
  }

  private void warn(IOException e) {
    log.log(Level.WARNING, "Cannot update " + claim.file() + ": " + FileErrors.reason(e));
  }
}
