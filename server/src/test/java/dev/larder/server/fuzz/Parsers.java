package dev.larder.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.engine.fuzz.GlobFuzz;
import dev.larder.engine.fuzz.LuaLibraryFuzz;
import dev.larder.engine.fuzz.RespFuzz;
import dev.larder.engine.snapshot.RestoreFuzz;
import dev.larder.engine.snapshot.SnapshotFuzz;
import dev.larder.server.aof.LogFuzz;
import dev.larder.server.aof.ManifestFuzz;
import dev.larder.server.config.ConfigFuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Every parser that `scripts/fuzz-parsers` tries, and the methods that Jazzer calls. An input's
/// first byte chooses among the parsers of a run, so that several can share Jazzer's slow start.
public final class Parsers {
  private static final String RUBBISH = "\u00c1\"\n";
  private static final List<FuzzTarget> RUNNING = new ArrayList<>();

  private Parsers() {}

  /// Takes the corpus, to which it adds the seeds, a folder for files, and the parsers' names.
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    Path corpus = Path.of(arguments[0]);
    Path folder = Path.of(arguments[1]).toRealPath();
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      FuzzTarget parser = open(name, folder);
      List<String> seeds = parser.seeds();
      int accepted = 0;
      for (int i = 0; i < seeds.size(); i++) {
        Files.writeString(
            corpus.resolve(name + "-" + i), (char) RUNNING.size() + seeds.get(i), ISO_8859_1);
        accepted += parser.accepts(seeds.get(i)) ? 1 : 0;
      }
      // A target that took nothing, or everything, would find nothing.
      assertThat(accepted).as("seeds that %s takes", name).isGreaterThan(seeds.size() / 2);
      assertThat(parser.accepts(RUBBISH)).as("%s takes rubbish", name).isFalse();
      RUNNING.add(parser);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length > 0) {
      RUNNING
          .get(Math.floorMod(input[0], RUNNING.size()))
          .accepts(new String(input, 1, input.length - 1, ISO_8859_1));
    }
  }

  /// @param folder for the files that the target writes
  private static FuzzTarget open(String name, Path folder) {
    return switch (name) {
      case "resp" -> new RespFuzz();
      case "glob" -> new GlobFuzz();
      case "config" -> new ConfigFuzz(folder);
      case "acl" -> new AclFuzz(folder);
      case "restore" -> new RestoreFuzz();
      case "snapshot" -> new SnapshotFuzz();
      case "log" -> new LogFuzz(folder);
      case "manifest" -> new ManifestFuzz(folder);
      case "cjson" -> LuaLibraryFuzz.cjson();
      case "cmsgpack" -> LuaLibraryFuzz.cmsgpack();
      case "struct" -> LuaLibraryFuzz.struct();
      default -> throw new IllegalArgumentException("There is no parser named " + name);
    };
  }
}
