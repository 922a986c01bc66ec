package dev.larder.engine.acl;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A name, its passwords and its permissions.
public final class User {
  private final String name;
  private final Supplier<Selector> blankSelector;
  private final Passwords passwords;

  /// The first is the root, which rules outside parentheses change.
  private final List<Selector> selectors = new ArrayList<>();

  private boolean enabled;

  /// Only kept to be shown: Larder checks every payload that it is given.
  private boolean skipsSanitizing;

  /// A user that is off and can do nothing.
  User(String name, Supplier<Selector> blankSelector) {
    if (name.isEmpty() || !Selector.isOneWord(name)) {
      throw new RuleException("Usernames can't contain spaces or null characters");
    }
    this.name = name;
    this.blankSelector = blankSelector;
    passwords = new Passwords();
    selectors.add(blankSelector.get());
  }

  private User(User original) {
    name = original.name;
    blankSelector = original.blankSelector;
    passwords = new Passwords(original.passwords);
    original.selectors.forEach(selector -> selectors.add(selector.copy()));
    enabled = original.enabled;
    skipsSanitizing = original.skipsSanitizing;
  }

  public String name() {
    return name;
  }

  /// Its line in `ACL LIST` and in files, with rules that make a new user this one.
  public String line() {
    return Stream.of(
            Stream.of("user", name),
            flags().stream(),
            passwords.digests().stream().map("#"::concat),
            Stream.of(selectors.getFirst().toString()),
            selectors.stream().skip(1).map(selector -> "(" + selector + ")"))
        .flatMap(Function.identity())
        .collect(Collectors.joining(" "));
  }

  /// A copy with rules applied. A selector in parentheses may be one word or several.
  User with(List<String> words) {
    var changed = new User(this);
    for (String rule : joinSelectors(words)) {
      try {
        changed.apply(rule);
      } catch (RuleException e) {
        throw e.in(rule);
      }
    }
    return changed;
  }

  List<String> flags() {
    var flags = new ArrayList<>(List.of(enabled ? "on" : "off"));
    if (passwords.anyWillDo()) {
      flags.add("nopass");
    }
    flags.add(skipsSanitizing ? "skip-sanitize-payload" : "sanitize-payload");
    return flags;
  }

  Passwords passwords() {
    return passwords;
  }

  List<Selector> selectors() {
    return selectors;
  }

  boolean isEnabled() {
    return enabled;
  }

  boolean mayUseChannel(ChannelArg.Kind kind, String channel) {
    return selectors.stream().anyMatch(selector -> selector.channels().allows(kind, channel));
  }

  boolean isRestricted() {
    return selectors.stream().noneMatch(Selector::allowsEverything);
  }

  /// Judges the request that starts at word `start` of a call; null if it is allowed.
  @Nullable Refusal check(Call call, int start, Command command) {
    Refusal weightiest = Refusal.COMMAND;
    for (int i = 0; i < selectors.size(); i++) {
      Refusal refusal = selectors.get(i).check(call, start, command);
      if (refusal == null) {
        return null;
      }
      weightiest = refusal.outranks(weightiest) ? refusal : weightiest;
    }
    return weightiest;
  }

  private void apply(String rule) {
    switch (rule.toLowerCase(Locale.ROOT)) {
      case "" -> {}
      case "on" -> enabled = true;
      case "off" -> enabled = false;
      case "nopass" -> passwords.reset(true);
      case "resetpass" -> passwords.reset(false);
      case "sanitize-payload" -> skipsSanitizing = false;
      case "skip-sanitize-payload" -> skipsSanitizing = true;
      case "clearselectors" -> selectors.subList(1, selectors.size()).clear();
      case "reset" -> {
        List.of("off", "resetpass", "sanitize-payload", "clearselectors").forEach(this::apply);
        selectors.set(0, blankSelector.get());
      }
      default -> {
        String rest = rule.substring(1);
        switch (rule.charAt(0)) {
          case '>' -> passwords.add(Passwords.digest(rest));
          case '<' -> passwords.remove(Passwords.digest(rest));
          case '#' -> passwords.add(rest);
          case '!' -> passwords.remove(rest);
          case '(' -> selectors.add(selector(rest.substring(0, rest.length() - 1)));
          default -> selectors.getFirst().apply(rule);
        }
      }
    }
  }

  private Selector selector(String rules) {
    Selector selector = blankSelector.get();
    for (String rule : rules.split("\\s+", -1)) {
      // Once saved, such a rule would read as the selector's end.
      if (rule.endsWith(")")) {
        throw RuleException.syntax();
      }
      if (!rule.isEmpty()) {
        selector.apply(rule);
      }
    }
    return selector;
  }

  private static List<String> joinSelectors(List<String> words) {
    var rules = new ArrayList<String>();
    int first = 0;
    for (int last = 0; last < words.size(); last++) {
      if (!words.get(first).startsWith("(") || words.get(last).endsWith(")")) {
        rules.add(String.join(" ", words.subList(first, last + 1)));
        first = last + 1;
      }
    }
    if (first < words.size()) {
      throw new RuleException(
          "Unmatched parenthesis in acl selector starting at '" + words.get(first) + "'.");
    }
    return rules;
  }
}
