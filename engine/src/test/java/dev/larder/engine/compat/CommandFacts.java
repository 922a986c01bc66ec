package dev.larder.engine.compat;

import static java.util.stream.Collectors.joining;

import dev.larder.resp.Reply;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// What `COMMAND` says of each command and subcommand, a line for each: its name, arity, flags, ACL
/// categories, first key, last key, step between keys, and key specifications.
final class CommandFacts {
  private static final int SUBCOMMANDS = 9;

  /// Flags that steer only Redis's own code.
  private static final Set<String> INTERNAL_FLAGS =
      Set.of("no_async_loading", "no_mandatory_keys", "skip_monitor", "skip_slowlog");

  private CommandFacts() {}

  static List<String> lines(Subject.Source source) {
    try (Subject subject = source.open(2)) {
      return subject.call(1, List.of("COMMAND")).asList().stream()
          .flatMap(
              it -> Stream.concat(Stream.of(it), it.asList().get(SUBCOMMANDS).asList().stream()))
          .map(info -> line(info.asList()))
          .sorted()
          .toList();
    }
  }

  private static String line(List<Reply> info) {
    return Stream.of(0, 1, 2, 6, 3, 4, 5, 8)
            .flatMap(field -> words(info.get(field)))
            .filter(word -> !INTERNAL_FLAGS.contains(word))
            .collect(joining(" "))
            .replaceAll("notes .*? flags ", "flags ")
            .replaceAll(" (begin_search type|find_keys type|spec|flags)\\b", "")
            .replaceAll("(index|keyword|range|keynum) (index|keyword|lastkey|keynumidx)", "$2")
        + "\n";
  }

  private static Stream<String> words(Reply reply) {
    return reply.elements() == null
        ? Stream.of(reply.asText())
        : reply.asList().stream().flatMap(CommandFacts::words);
  }
}
