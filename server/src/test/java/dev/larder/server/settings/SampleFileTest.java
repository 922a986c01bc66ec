package dev.larder.server.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.config.Arguments;
import dev.larder.server.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/// The `larder.conf` of the archive, in which `#` with no space after it hides a setting.
class SampleFileTest {
  private static final Path SAMPLE = Path.of("../packaging/larder.conf");

  @Test
  void asShippedItChangesOnlyTheMemoryLimit() throws IOException {
    assertThat(load(Files.readString(SAMPLE)).settings())
        .filteredOn(setting -> !setting.text().equals(setting.defaultText()))
        .extracting(setting -> setting.name())
        .containsExactly("maxmemory");
  }

  @Test
  void everySuggestionLoadsAndIsObeyed() throws IOException {
    Configuration all = load(Files.readString(SAMPLE).replaceAll("(?m)^#(?=\\w)", ""));
    assertThat(all.get("maxmemory-policy").text()).isEqualTo("allkeys-adaptive");
    assertThat(all.givenInVain()).isEmpty();
  }

  private static Configuration load(String text) {
    Configuration configuration = new Settings().configuration();
    configuration.load(Arguments.parse(List.of("-"), () -> text.getBytes(UTF_8)));
    return configuration;
  }
}
