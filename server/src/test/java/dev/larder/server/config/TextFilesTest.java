package dev.larder.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.FaultyDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
  @Test
  void theNewNameIsFlushedSoThatALossOfPowerCannotBringBackTheOldText(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("users.acl"), "old");
    var disk = new FaultyDisk();
    TextFiles.replace(file, "new", disk);
    assertThat(file).hasContent("new");
    assertThat(disk.steps).containsExactly("rename", "syncFolder");
  }
}
