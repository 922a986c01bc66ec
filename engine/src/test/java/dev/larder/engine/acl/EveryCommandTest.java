package dev.larder.engine.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.ChannelSpec;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyAccess;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.KeyOption;
import dev.larder.engine.command.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Holds each command to its declared categories, keys and channels.
class EveryCommandTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @TestFactory
  Stream<DynamicTest> permissions() {
    return larder
        .engine
        .commands()
        .withSubcommands()
        .filter(command -> !command.hasSubcommands())
        .map(command -> DynamicTest.dynamicTest(command.name(), () -> check(command)));
  }

  private void check(Command command) {
    var request = new Request(command);
    if (command.is(CommandFlag.NO_AUTH)) {
      assertAllowed(request, "-@all");
      return;
    }
    assertRefused(request, "~* &* +@all -" + command, "'" + command + "' command");
    assertAllowed(request, "~* &* +" + command);
    for (AclCategory category : command.categories()) {
      assertAllowed(request, "~* &* +@" + category);
      assertRefused(request, "~* &* +@all -@" + category, "'" + command + "' command");
    }
    assertAllowed(request, "&* +@all " + request.patternsWithout(""));
    request.keys.forEach((key, arg) -> checkKey(request, key, arg.access()));
    if (command.channels().filter(ChannelSpec::needsPermission).isPresent()) {
      assertAllowed(request, "+@all &channel");
      assertRefused(request, "+@all &other", "a channel");
    }
  }

  private void checkKey(Request request, String key, List<KeyAccess> access) {
    String others = "&* +@all " + request.patternsWithout(key);
    assertRefused(request, others, "a key");
    if (access.contains(KeyAccess.VARIABLE_FLAGS)) {
      return;
    }
    boolean writes =
        Stream.of(KeyAccess.INSERT, KeyAccess.UPDATE, KeyAccess.DELETE).anyMatch(access::contains);
    Map.of(" %R~", writes, " %W~", access.contains(KeyAccess.ACCESS))
        .forEach(
            (right, tooLittle) -> {
              if (tooLittle) {
                assertRefused(request, others + right + key, "a key");
              } else {
                assertAllowed(request, others + right + key);
              }
            });
  }

  private void assertAllowed(Request request, String rules) {
    define(rules);
    assertThat(larder.run("ACL DRYRUN u " + request))
        .as("%s under %s", request, rules)
        .isEqualTo("+OK");
  }

  private void assertRefused(Request request, String rules, String object) {
    define(rules);
    TestClient client = larder.connect();
    client.run("AUTH u any");
    assertThat(client.run(request.toString()).asText())
        .as("%s under %s", request, rules)
        .contains("NOPERM")
        .endsWith(object);
  }

  private void define(String rules) {
    assertThat(larder.run("ACL SETUSER u reset on nopass " + rules)).isEqualTo("+OK");
  }

  /// A command's required words, and those of its options that name keys.
  private static final class Request {
    final Map<String, KeyArg> keys = new LinkedHashMap<>();
    private final List<String> words = new ArrayList<>();

    Request(Command command) {
      words.add(command.name().replace('|', ' '));
      command.syntax().forEach(this::add);
      for (KeyOption option : command.keyOptions()) {
        words.add(option.word());
        add(option.arg());
      }
      while (toString().split(" ").length < Math.abs(command.arity())) {
        words.add("1");
      }
    }

    String patternsWithout(String left) {
      return keys.keySet().stream()
          .filter(key -> !key.equals(left))
          .map("~"::concat)
          .collect(Collectors.joining(" "));
    }

    private void add(Syntax part) {
      switch (part) {
        case KeyArg key -> {
          words.add("key" + keys.size());
          keys.put(words.getLast(), key);
        }
        case ChannelArg _ -> words.add("channel");
        case Flag flag -> words.add(flag.word());
        case Arg _ -> words.add("1");
        case Syntax.Keyword keyword -> {
          words.add(keyword.word());
          keyword.values().forEach(this::add);
        }
        case Syntax.OneOf oneOf -> add(oneOf.options().getFirst());
        case Syntax.Repeated repeated -> repeated.values().forEach(this::add);
        case Syntax.Sequence sequence -> sequence.parts().forEach(this::add);
        case Syntax.Omissible(Syntax.Repeated repeated)
            when repeated.values().getFirst() instanceof KeyArg ->
            add(repeated);
        default -> {}
      }
    }

    @Override
    public String toString() {
      return String.join(" ", words);
    }
  }
}
