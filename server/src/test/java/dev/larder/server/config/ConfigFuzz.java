package dev.larder.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.resp.Words;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A redis.conf is refused by its line, or gives settings that survive `CONFIG REWRITE`. No server
/// starts.
public record ConfigFuzz(Path folder) implements FuzzTarget {
  private static final String SOURCE = "input";

  /// A line for each setting that has a plain default, and some that are more involved.
  @Override
  public List<String> seeds() {
    var seeds = new ArrayList<String>();
    for (Setting<?> setting : new Settings().configuration().settings()) {
      if (!setting.is(Setting.Trait.INSTRUCTION) && setting.shownDefault().isEmpty()) {
        seeds.add(setting.name() + " " + Words.quote(setting.text()));
      }
    }
    seeds.addAll(
        List.of(
            "# A comment\r\nmaxmemory 75%\r\nmaxmemory-clients 5%\nsave 9 1\nsave 3 100",
            "deny-clients 10.0.0.0/8 2001:db8::/32\nreplicaof primary.invalid 7",
            "notify-keyspace-events KEA\nrequirepass 'a b'\nshutdown-on-sigint nosave now",
            "user ann on >secret ~a*\nrename-command KEYS ''\nunixsocketperm 770"));
    return seeds;
  }

  @Override
  public boolean accepts(String input) throws IOException {
    if (mayReadOtherFiles(input)) {
      return false;
    }
    Configuration given = new Settings().configuration();
    try {
      given.load(new ConfigFile().read(SOURCE, input).directives());
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageStartingWith(SOURCE + ", line ");
      return false;
    }
    Path file = Files.writeString(folder.resolve("redis.conf"), "");
    Rewriter.rewrite(given, file);
    Configuration reread = new Settings().configuration();
    reread.load(new ConfigFile().read(file).directives());
    for (Setting<?> setting : given.settings()) {
      if (!setting.is(Setting.Trait.INSTRUCTION)) {
        assertThat(reread.get(setting.name()).text()).as(setting.name()).isEqualTo(setting.text());
      }
    }
    return true;
  }

  private static boolean mayReadOtherFiles(String input) {
    return ConfigFile.withoutMark(input)
        .lines()
        .flatMap(line -> Words.split(line.strip()).orElse(List.of()).stream())
        .anyMatch("include"::equalsIgnoreCase);
  }
}
