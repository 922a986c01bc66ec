package dev.larder.server.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.Setting;
import dev.larder.server.config.Setting.Kind;
import dev.larder.server.config.Setting.Trait;
import dev.larder.server.config.SettingGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Keeps the tables in `docs/configuration.md` equal to the declarations. `-Dupdate` rewrites them.
class ManualTest {
  private static final Path MANUAL = Path.of("../docs/configuration.md");
  private static final String MARK =
      "<!-- The rest is generated from the declarations by ManualTest. -->\n";

  private final Configuration configuration = new Settings().configuration();

  @Test
  void theTablesAreCurrent() throws IOException {
    String manual = Files.readString(MANUAL);
    String current = manual.substring(0, manual.indexOf(MARK)) + MARK + tables();
    if (System.getProperty("update") != null) {
      Files.writeString(MANUAL, current);
    }
    assertThat(Files.readString(MANUAL).equals(current))
        .as("docs/configuration.md is current. To make it so, run this test with -Dupdate")
        .isTrue();
  }

  private String tables() {
    var text = new StringBuilder("\n## Obeyed settings\n");
    for (SettingGroup group : configuration.groups()) {
      text.append(
          table(
              group,
              Kind.OBEYED,
              "| Name | Values | Default | Meaning |\n|---|---|---|---|\n",
              ManualTest::fullRow));
    }
    text.append(
        "\n## Refused settings\n\n| Name | Accepted only as | Any other value |\n|---|---|---|\n");
    configuration.settings().stream()
        .filter(setting -> setting.kind() == Kind.UNSUPPORTED)
        .forEach(setting -> text.append(shortRow(setting)));
    text.append("\n## Settings without effect\n");
    for (SettingGroup group : configuration.groups()) {
      text.append(
          table(
              group,
              Kind.KEPT,
              "| Name | Default | Note |\n|---|---|---|\n",
              ManualTest::shortRow));
    }
    return text.toString();
  }

  private static String table(
      SettingGroup group, Kind kind, String header, Function<Setting<?>, String> row) {
    String rows =
        group.settings().stream()
            .filter(setting -> setting.kind() == kind)
            .map(row)
            .collect(Collectors.joining());
    return rows.isEmpty() ? "" : "\n### " + group.title() + "\n\n" + header + rows;
  }

  private static String fullRow(Setting<?> setting) {
    String when =
        setting.is(Trait.FIXED) || setting.is(Trait.INSTRUCTION)
            ? " *Fixed.*"
            : setting.is(Trait.PROTECTED) ? " *Protected.*" : "";
    return row(
        names(setting), setting.type().syntax(), initial(setting), setting.description() + when);
  }

  private static String shortRow(Setting<?> setting) {
    return row(names(setting), initial(setting), setting.description());
  }

  private static String names(Setting<?> setting) {
    return "`" + String.join("`, `", setting.names()) + "`";
  }

  private static String initial(Setting<?> setting) {
    String text = setting.defaultText().isEmpty() ? "\"\"" : setting.defaultText();
    return setting
        .shownDefault()
        .orElse(setting.is(Trait.INSTRUCTION) ? "absent" : "`" + text + "`");
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
