package dev.larder.engine.acl;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChannelSpec;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.KeyPlace;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Commands, keys and channels that go together: a request must fit one selector wholly.
record Selector(CommandRules commands, KeyPatterns keys, ChannelPatterns channels) {
  /// One that allows no command or key.
  static Selector blank(CommandTable table, boolean allChannels) {
    var selector = new Selector(new CommandRules(table), new KeyPatterns(), new ChannelPatterns());
    selector.channels.reset(allChannels);
    return selector;
  }

  /// Whether a name or a pattern would come back whole from a line of a file.
  static boolean isOneWord(String text) {
    return text.chars().noneMatch(character -> " \t\n\013\f\r\0".indexOf(character) >= 0);
  }

  Selector copy() {
    return new Selector(
        new CommandRules(commands), new KeyPatterns(keys), new ChannelPatterns(channels));
  }

  void apply(String rule) {
    String lowerCase = rule.toLowerCase(Locale.ROOT);
    switch (lowerCase) {
      case "allkeys", "~*" -> keys.reset(true);
      case "resetkeys" -> keys.reset(false);
      case "allchannels", "&*" -> channels.reset(true);
      case "resetchannels" -> channels.reset(false);
      case "allcommands" -> commands.add(true, "@all");
      case "nocommands" -> commands.add(false, "@all");
      default -> {
        switch (rule.charAt(0)) {
          case '~', '%' -> keys.add(rule);
          case '&' -> channels.add(rule.substring(1));
          case '+', '-' -> commands.add(rule.startsWith("+"), lowerCase.substring(1));
          default -> throw RuleException.syntax();
        }
      }
    }
  }

  boolean allowsEverything() {
    return commands.allowsEverything() && keys.allowsEverything() && channels.allowsEverything();
  }

  /// Judges the request that starts at word `start` of a call; null if it is allowed.
  @Nullable Refusal check(Call call, int start, Command command) {
    if (!commands.allows(call, start, command)) {
      return Refusal.COMMAND;
    }
    if (!keys.allowsEverything()) {
      for (KeyPlace place : KeyPlace.allIn(call, start, command)) {
        if (!keys.allows(call.word(place.word()), place.arg().access(call, start))) {
          return new Refusal(Refusal.Reason.KEY, place.word());
        }
      }
    }
    ChannelSpec spec = command.channels().orElse(null);
    if (spec != null && spec.needsPermission() && !channels.allowsEverything()) {
      int end = start + spec.end(call.wordCount() - start);
      for (int word = start + spec.first(); word < end; word++) {
        if (!channels.allows(spec.arg().kind(), call.word(word).text())) {
          return new Refusal(Refusal.Reason.CHANNEL, word);
        }
      }
    }
    return null;
  }

  /// Rules that make a blank selector this one, whatever `acl-pubsub-default` is.
  @Override
  public String toString() {
    String reset = channels.allowsEverything() ? "" : "resetchannels";
    return Stream.of(keys.toString(), reset, channels.toString(), commands.toString())
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" "));
  }
}
