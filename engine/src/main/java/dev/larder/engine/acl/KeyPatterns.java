package dev.larder.engine.acl;

import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.UPDATE;

import dev.larder.engine.command.KeyAccess;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// The keys that a selector may read and write.
final class KeyPatterns {
  private static final int READ = 1;
  private static final int WRITE = 2;
  private static final int BOTH = READ | WRITE;

  private record KeyPattern(String text, Glob glob, int rights) {
    @Override
    public String toString() {
      return (rights == BOTH ? "~" : rights == READ ? "%R~" : "%W~") + text;
    }
  }

  private final List<KeyPattern> patterns = new ArrayList<>();
  private boolean all;

  KeyPatterns() {}

  KeyPatterns(KeyPatterns original) {
    patterns.addAll(original.patterns);
    all = original.all;
  }

  void reset(boolean toAll) {
    patterns.clear();
    all = toAll;
  }

  /// Takes a rule such as `~a*` or `%R~a*`.
  void add(String rule) {
    if (all) {
      throw new RuleException(
          "Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not"
              + " have any effect. Try 'resetkeys' to start with an empty list of patterns");
    }
    String[] halves = rule.split("~", 2);
    String prefix = halves[0].toUpperCase(Locale.ROOT);
    String text = halves.length == 2 ? halves[1] : "";
    if (!prefix.matches("(%[RW]+)?") || !Selector.isOneWord(text)) {
      throw RuleException.syntax();
    }
    int rights =
        prefix.isEmpty()
            ? BOTH
            : (prefix.contains("R") ? READ : 0) | (prefix.contains("W") ? WRITE : 0);
    for (int i = 0; i < patterns.size(); i++) {
      KeyPattern old = patterns.get(i);
      if (old.text().equals(text)) {
        patterns.set(i, new KeyPattern(text, old.glob(), old.rights() | rights));
        return;
      }
    }
    patterns.add(new KeyPattern(text, new Glob(text), rights));
  }

  boolean allowsEverything() {
    return all;
  }

  boolean allowsReadingEverything() {
    return all
        || patterns.stream()
            .anyMatch(pattern -> pattern.text().equals("*") && (pattern.rights() & READ) != 0);
  }

  boolean allowsReading(String key) {
    return all
        || patterns.stream()
            .anyMatch(pattern -> (pattern.rights() & READ) != 0 && pattern.glob().matches(key));
  }

  /// One pattern must give all the rights that are needed. Any will do for a command that only
  /// looks at a key's existence, type or size.
  boolean allows(Bytes key, List<KeyAccess> access) {
    int needed = 0;
    for (int i = 0; i < access.size(); i++) {
      needed |=
          switch (access.get(i)) {
            case ACCESS -> READ;
            case INSERT, UPDATE, DELETE -> WRITE;
            default -> 0;
          };
    }
    for (int i = 0; i < patterns.size(); i++) {
      KeyPattern pattern = patterns.get(i);
      if ((pattern.rights() & needed) == needed && pattern.glob().matches(key)) {
        return true;
      }
    }
    return all;
  }

  @Override
  public String toString() {
    return all
        ? "~*"
        : patterns.stream().map(KeyPattern::toString).collect(Collectors.joining(" "));
  }
}
