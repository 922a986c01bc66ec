package dev.larder.engine.compat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.command.Command;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/// The commands that the engine declares.
final class Declared {
  /// Every command but subcommands, with its group.
  static final Map<Command, String> GROUPS = groups();

  /// Every command and subcommand.
  static final List<Command> ALL =
      GROUPS.keySet().stream()
          .flatMap(command -> Stream.concat(Stream.of(command), command.subcommands().stream()))
          .toList();

  private Declared() {}

  /// The name of what a request calls, such as `get` or `client|list`, even if the engine lacks it.
  static String nameOf(List<String> words) {
    String first = words.getFirst().toLowerCase(Locale.ROOT);
    boolean hasSubcommands = named(first).stream().anyMatch(it -> !it.subcommands().isEmpty());
    return hasSubcommands && words.size() > 1
        ? first + "|" + words.get(1).toLowerCase(Locale.ROOT)
        : first;
  }

  static boolean has(String name) {
    return !named(name).isEmpty();
  }

  private static List<Command> named(String name) {
    return ALL.stream().filter(command -> command.name().equals(name)).toList();
  }

  private static Map<Command, String> groups() {
    try (var engine = new TestEngine()) {
      return engine.engine.commands().groups();
    }
  }
}
