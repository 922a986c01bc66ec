package dev.larder.engine.compat;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// Makes up requests from a command's [Syntax]: most fit it, with values at the edges of what is
/// allowed, and some are then damaged. Words are spelled as in a row.
final class RandomRequests {
  static final List<String> KEYS = words("k1 k2 k3");

  private static final List<String> SMALL = words("0 1 1 2 2 3 5 10 100 -1 -1 -2 -3 -100");
  private static final List<String> EDGES =
      words(
          """
          127 128 -129 32768 65536 2147483647 2147483648 -2147483648 -2147483649 4294967296
          281474976710655 281474976710656 9223372036854775 9223372036854776 4611686018427387904
          9223372036854775807 -9223372036854775807 -9223372036854775808 9223372036854775808
          18446744073709551615 18446744073709551616 -0 +1 01 1.0 "" "\\x201" "1\\x20" x
          """);
  private static final List<String> TIMES =
      words(
          "1893456000 1893456001 1893456005 1893456100 1893456000000 1893456000010 1893456009000");
  private static final List<String> FLOATS = words("0 1 1 2 3 -1 1.5 -2.25 0.1 1e3 inf -inf +inf");
  private static final List<String> EDGE_FLOATS =
      words(
          "-0 -0.0 .5 5. 1e-7 1e17 1e21 1e308 -1e308 1e400 1e-400 4.9e-324 0x10 1e nan Infinity"
              + " 1d");
  private static final List<String> BOUNDS =
      words("0 1 2 -1 5 (1 (2 (0 1.5 -inf +inf (inf - + - + [a [b (a (c [m5 [ (");
  private static final List<String> IDS = words("* * 0 1 1-1 2-0 2-* 5-5 0-0 - + $ > (1-1");
  private static final List<String> LOOKUPS = words("# k* k* k*->a k*-> nothing");
  private static final List<String> PATTERNS = words("* k* ? [a-b] [^a]* *1 k[12] \\a m1? [ a");
  private static final List<String> TEXTS =
      words("a a b b c d 1 2 10 -5 1.5 m5 m77 \"\" {x*70} {y*300} \"\\xff\\r\\n\"");
  private static final List<List<String>> POOLS =
      List.of(KEYS, SMALL, EDGES, FLOATS, EDGE_FLOATS, BOUNDS, TEXTS);

  /// Strings whose name says that they have a form of their own.
  private static final Map<String, List<String>> BY_NAME =
      Map.ofEntries(
          Map.entry("start-id", IDS),
          Map.entry("end-id", IDS),
          Map.entry("group", words("a a a b")),
          Map.entry("consumer", words("a b")),
          Map.entry("by-pattern", LOOKUPS),
          Map.entry("get-pattern", LOOKUPS),
          Map.entry("min", BOUNDS),
          Map.entry("max", BOUNDS),
          Map.entry("start", BOUNDS),
          Map.entry("stop", BOUNDS),
          Map.entry("id", IDS),
          Map.entry("cursor", words("0")),
          Map.entry("type", words("string hash list set zset STRING other")),
          Map.entry("encoding", words("u1 u8 i8 i5 u63 i64 u64 i0")),
          Map.entry("offset", words("0 1 7 8 100 #1 #3 -1")));

  /// Past the size at which Redis and Larder stop packing a collection.
  private static final int MANY = 600;

  private final RandomGenerator random;

  RandomRequests(RandomGenerator random) {
    this.random = random;
  }

  List<String> next(Command command) {
    var arguments = new ArrayList<String>();
    command.syntax().forEach(part -> add(part, arguments));
    while (oneIn(8)) {
      damage(command, arguments);
    }
    String name = command.name().toUpperCase(Locale.ROOT).replace('|', ' ');
    return Stream.concat(words(name).stream(), arguments.stream()).toList();
  }

  private void add(Syntax part, List<String> words) {
    switch (part) {
      case Flag flag -> words.add(anyCase(flag.word()));
      case ChoiceArg<?> choice -> words.add(anyCase(pick(choice.words())));
      case Arg arg -> words.add(pick(oneIn(30) ? pick(POOLS) : pool(arg)));
      case Syntax.OneOf oneOf -> add(pick(oneOf.options()), words);
      case Syntax.Repeated repeated -> addRepeated(repeated, words);
      case Syntax.Sequence sequence -> sequence.parts().forEach(inner -> add(inner, words));
      case Syntax.Omissible omissible -> {
        if (random.nextInt(5) < 2) {
          add(omissible.part(), words);
        }
      }
      case Syntax.Operations operations -> {
        for (int left = random.nextInt(5); left > 0; left--) {
          add(pick(operations.kinds()), words);
        }
      }
      case Syntax.Keyword keyword -> {
        words.add(anyCase(keyword.word()));
        keyword.values().forEach(value -> add(value, words));
      }
    }
  }

  private void addRepeated(Syntax.Repeated repeated, List<String> words) {
    int times = random.nextInt(1, 4);
    boolean hasKeys = repeated.values().stream().anyMatch(KeyArg.class::isInstance);
    if (repeated.count() != null && !oneIn(10)) {
      words.set(words.size() - 1, String.valueOf(times));
    } else if (!hasKeys && oneIn(15)) {
      words.add(pick(words("m{1..%d} {1..%d}")).formatted(MANY * repeated.values().size()));
      return;
    }
    for (int i = 0; i < times; i++) {
      repeated.values().forEach(value -> add(value, words));
    }
  }

  private List<String> pool(Arg arg) {
    return switch (arg.type()) {
      case "key" -> KEYS;
      case "integer" -> oneIn(6) ? EDGES : SMALL;
      case "unix-time" -> oneIn(6) ? EDGES : TIMES;
      case "double" -> oneIn(6) ? EDGE_FLOATS : BY_NAME.getOrDefault(arg.name(), FLOATS);
      case "pattern" -> BY_NAME.getOrDefault(arg.name(), PATTERNS);
      default -> BY_NAME.getOrDefault(arg.name(), oneIn(12) ? EDGES : TEXTS);
    };
  }

  private void damage(Command command, List<String> words) {
    int at = random.nextInt(words.size() + 1);
    if (at == words.size() && !command.syntax().isEmpty()) {
      add(pick(command.syntax()), words);
    } else if (at == words.size() || oneIn(3)) {
      words.add(at, pick(pick(POOLS)));
    } else if (oneIn(2)) {
      words.remove(at);
    } else {
      Collections.swap(words, at, random.nextInt(words.size()));
    }
  }

  private String anyCase(String word) {
    return oneIn(10) ? word.toLowerCase(Locale.ROOT) : word;
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String spaced) {
    return List.of(spaced.strip().split("\\s+"));
  }
}
