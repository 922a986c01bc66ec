package dev.larder.engine.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.command.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// No command is declared without a test of its replies.
class CoverageTest {
  private final Set<String> redis =
      CaseFiles.blocks("command-info.replies").stream()
          .map(line -> line.substring(0, line.indexOf(' ')))
          .collect(Collectors.toSet());

  @Test
  void everyCommandHasARow() {
    Set<String> inRows = inRows();
    assertThat(callable().map(Command::name).filter(redis::contains))
        .filteredOn(name -> !inRows.contains(name))
        .as("commands with no row in src/test/cases")
        .isEmpty();
  }

  @Test
  void everyCommandThatRedisLacksIsSentByATest() throws IOException {
    var sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src/test"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.append(Files.readString(file, ISO_8859_1).toLowerCase(Locale.ROOT));
      }
    }
    String text = sources.toString();
    assertThat(callable().map(Command::name).filter(name -> !redis.contains(name)))
        .isNotEmpty()
        .filteredOn(
            name ->
                !text.contains(name.replace('|', ' ') + " ")
                    && !text.contains(name.replace('|', ' ') + '"'))
        .as("commands that no test spells out")
        .isEmpty();
  }

  @Test
  void everyCommandOnKeysIsInTheMatrix() {
    Set<String> inMatrix = namesIn(MatrixRow.all().stream().flatMap(row -> row.steps().stream()));
    assertThat(callable().filter(command -> !command.keySpecs().isEmpty()).map(Command::name))
        .filteredOn(name -> redis.contains(name) && !inMatrix.contains(name))
        .as("commands that matrix.requests lacks")
        .isEmpty();
  }

  /// Leaves out commands that only hold subcommands, and the `HELP` that is derived from those.
  private static Stream<Command> callable() {
    return Declared.ALL.stream()
        .filter(command -> command.subcommands().isEmpty() && !command.name().endsWith("|help"));
  }

  private static Set<String> inRows() {
    return namesIn(
        Stream.concat(
            MatrixRow.all().stream().flatMap(MatrixRow::stepsNeeded),
            Family.all().stream()
                .flatMap(family -> family.cases().stream())
                .flatMap(row -> row.steps().stream())));
  }

  private static Set<String> namesIn(Stream<Step> steps) {
    return steps.map(step -> Declared.nameOf(step.words())).collect(Collectors.toSet());
  }
}
