package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.fuzz.FuzzTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// A manifest that loads names only files of its own folder, and reads the same once rewritten.
public record ManifestFuzz(Path folder) implements FuzzTarget {
  @Override
  public List<String> seeds() {
    return List.of(
        """
        # A comment
        file a.1.base.rdb seq 1 type b
        file "a b" seq 2 type i startoffset 7\r
        file old seq 1 type h
        """);
  }

  @Override
  public boolean accepts(String input) throws IOException {
    Manifest manifest;
    try {
      manifest = read(input);
    } catch (IOException e) {
      assertThat(e).hasMessageStartingWith("Cannot load ");
      return false;
    }
    assertThat(manifest.parts())
        .allMatch(part -> folder.resolve(part.name()).getParent().equals(folder));
    assertThat(read(manifest.text())).isEqualTo(manifest);
    return true;
  }

  private Manifest read(String text) throws IOException {
    return Manifest.read(Files.writeString(folder.resolve("manifest"), text, ISO_8859_1));
  }
}
