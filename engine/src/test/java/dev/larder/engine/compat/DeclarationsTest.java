package dev.larder.engine.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Clients route and permit requests by what `COMMAND` says, so it must say what Redis's does.
class DeclarationsTest {
  /// A line of [CommandFacts] up to its key specifications, which may split a range differently.
  private static final Pattern FIXED_PART = Pattern.compile(".*? -?\\d+ -?\\d+ \\d+(?= |$)");

  @Test
  void arityFlagsCategoriesAndKeysAreRediss() {
    Map<String, String> redis =
        byName(CaseFiles.blocksByFirstLine("command-info.replies").keySet().stream());
    Map<String, String> larder = byName(CommandFacts.lines(LarderSubject::new).stream());
    larder.keySet().retainAll(redis.keySet());

    assertThat(larder).hasSizeGreaterThan(100);
    assertThat(
            larder.keySet().stream()
                .filter(name -> !larder.get(name).equals(redis.get(name)))
                .map(name -> "\nRedis:  " + redis.get(name) + "\nLarder: " + larder.get(name)))
        .isEmpty();
  }

  private static Map<String, String> byName(Stream<String> lines) {
    return lines
        .flatMap(line -> FIXED_PART.matcher(line.strip()).results().limit(1))
        .map(found -> found.group())
        .collect(
            Collectors.toMap(
                line -> line.split(" ", 2)[0], line -> line, (first, _) -> first, TreeMap::new));
  }
}
