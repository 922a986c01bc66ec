package dev.larder.server.snapshot;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.LinkedHashMap;

/// Reads a snapshot as a start would, with memory for the keys' names and one value at a time.
public final class SnapshotCheck {
  private SnapshotCheck() {}

  /// Says what a file holds, in lines for people.
  ///
  /// @throws IOException that says where it is damaged
  public static String run(Path file) throws IOException {
    try (Engine engine = newEngine();
        var reader = new SnapshotReader(engine, file, RdbLoader.Mode.CHECK)) {
      while (reader.loadSome()) {}
      return file + " is sound\n" + describe(reader);
    }
  }

  /// An engine of a check's own.
  public static Engine newEngine() {
    return new Engine(
        new EngineSettings(), Environment.seeded(InstantSource.system(), System.nanoTime()));
  }

  private static String describe(SnapshotReader reader) {
    Inventory found = reader.inventory();
    var lines = new LinkedHashMap<String, Object>();
    lines.put("RDB version", found.version);
    lines.put("checksum", found.hasChecksum ? "matches" : "none");
    found.properties.forEach((name, value) -> lines.put(plain(name), plain(value)));
    lines.put("keys", found.keys);
    for (TypeCode type : TypeCode.values()) {
      lines.put("  " + type.label(), found.keysOf(type));
    }
    lines.put("  with a deadline", found.keysWithDeadline);
    lines.put("  expired", found.expiredKeys);
    lines.put("empty keys, skipped", found.emptyKeys);
    lines.put("highest database", (long) found.highestDatabase);
    lines.put("function libraries", (long) found.libraries);
    lines.put("module data, skipped", String.join(", ", found.skippedModules));
    lines.put("bytes after the end", reader.fileBytes() - reader.position());
    lines.entrySet().removeIf(line -> isBlank(line.getValue()) && !line.getKey().equals("keys"));
    var text = new StringBuilder();
    lines.forEach((name, value) -> text.append("%-22s %s\n".formatted(name, value)));
    return text.toString();
  }

  private static boolean isBlank(Object value) {
    return value.equals(0L) || value.equals("");
  }

  /// Keeps a file's bytes from steering a terminal.
  public static String plain(String text) {
    return text.replaceAll("[^ -~]", "?");
  }
}
