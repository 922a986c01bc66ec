package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Keeps `docs/commands.md` equal to the declarations. `scripts/commands` runs it.

class CommandReferenceTest {
  private static final Path PAGE = Path.of("../docs/commands.md");
  private static final String INTRODUCTION =
      """
      # Commands

      <!-- Generated from the declarations by scripts/commands. -->

      Every command that Larder knows. `[a]` may be left out, `(a | b)` is a choice, and `...` repeats what comes before it.
      *Since* is the version of Redis or Valkey that brought the command.
      """;

  @Test
  void thePageIsCurrent() throws IOException {
    String current;
    try (var larder = new TestServer()) {
      current = page(larder.server.engine().commands());
    }
    if ("update".equals(System.getProperty("reference"))) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE).equals(current))
        .as("docs/commands.md is current. To make it so, run scripts/commands")
        .isTrue();
  }

  private static String page(CommandTable table) {
    var page = new StringBuilder(INTRODUCTION);
    table
        .withSubcommands()
        .filter(command -> command.subcommands().isEmpty() || command.accepts(1))
        .sorted(Comparator.comparing(Command::usage))
        .collect(
            Collectors.groupingBy(
                table::groupOf,
                TreeMap::new,
                Collectors.mapping(CommandReferenceTest::row, Collectors.joining())))
        .forEach(
            (group, rows) ->
                page.append("\n## ")
                    .append(title(group))
                    .append("\n\n| Command | What it does | Time | Since |\n|---|---|---|---|\n")
                    .append(rows));
    return page.toString();
  }

  private static String title(String group) {
    return group.substring(0, 1).toUpperCase(Locale.ROOT) + group.substring(1).replace('-', ' ');
  }

  private static String row(Command command) {
    return Stream.of(
            "`" + command.usage() + "`",
            command.summary(),
            command.complexity().replace("*", "\\*"),
            command.since())
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
