package dev.larder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionCommandTest {
  private static final String PRESS_TAB =
      """
      source "$1"
      COMP_LINE=$2 COMP_WORDS=($2)
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_larder
      echo "${COMPREPLY[@]}"
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void writeScript() throws IOException {
    Files.writeString(folder.resolve("script"), CompletionCommand.script());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "larder doc, doctor",
    "larder --maxmemory-po, --maxmemory-policy",
    "larder --port 1 --maxmemory-policy allkeys-a, allkeys-adaptive",
    "larder local --sha, --shards"
  })
  void bashCompletes(String typed, String offered) throws IOException {
    Process bash =
        new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", folder + "/script", typed).start();
    assertThat(bash.inputReader().lines()).containsExactly(offered);
  }
}
