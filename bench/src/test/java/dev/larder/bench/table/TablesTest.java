package dev.larder.bench.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
  private static final String TABLE =
      """
      # Sets
      sizes       10 1000
      per-member  SADD s:%k %m
      length      SCARD s:%k
      memory      1000 0.7x small integers

      2x   SREM s:%k %m; SADD s:%K %M
      1.3x~ SRANDMEMBER s:%k
      """;

  @Test
  void readsABlock() {
    assertThat(Tables.parse("sets", TABLE))
        .containsExactly(
            new Block(
                "sets",
                List.of(10, 1000),
                16,
                List.of(new Block.Step("SADD s:%k %m", true)),
                Optional.of("SCARD s:%k"),
                List.of(
                    new Block.Row("SREM s:%k %m; SADD s:%K %M", 2, false),
                    new Block.Row("SRANDMEMBER s:%k", 1.3, true)),
                List.of(new Block.MemoryRow(1000, 0.7, "small integers"))));
  }

  @Test
  void readsATableAsEditorsSaveIt() {
    String saved = "\uFEFF" + TABLE.replace("  ", "\t").replace("\n", " \r\n").strip();
    assertThat(Tables.parse("sets", saved)).isEqualTo(Tables.parse("sets", TABLE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2x GET k              | line 1: a block starts with 'sizes'
          sizes 0               | line 1: expected a positive number
          sizes 1/fast GET k    | line 2: expected sizes, per-key
          sizes 1//memory 10 1x | line 3: expected a size, a target
          sizes 1/2x            | line 2: nothing follows
          """)
  void namesTheLineAtFault(String lines, String complaint) {
    assertThatThrownBy(() -> Tables.parse("t", lines.replace('/', '\n')))
        .hasMessageStartingWith("t.txt, " + complaint);
  }

  @Test
  void findsTheCommandsOfAScript() {
    assertThat(Block.commandsIn("set k a%;b;GET k ; PING")).containsExactly("SET", "GET", "PING");
  }

  @Test
  void theCheckoutsTablesHaveRowsInEveryBlock() {
    assertThat(Tables.readAll(Path.of("..")))
        .isNotEmpty()
        .noneMatch(block -> block.rows().isEmpty() && block.memoryRows().isEmpty());
  }
}
