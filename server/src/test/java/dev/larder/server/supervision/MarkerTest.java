package dev.larder.server.supervision;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MarkerTest {
  /// The file is as version 0.1 wrote it. Never write it anew.
  @Test
  void theFirstVersionsFileStillNamesItsStream() {
    var marker = new Marker(System.getLogger("test"));
    assertThat(marker.keepIn(Path.of("src/test/resources/files/0.1"), 6379))
        .contains("d".repeat(40));
  }
}
