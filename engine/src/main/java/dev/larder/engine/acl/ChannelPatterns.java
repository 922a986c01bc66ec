package dev.larder.engine.acl;

import dev.larder.engine.command.ChannelArg;
import dev.larder.store.Glob;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/// The channels that a selector may use.
final class ChannelPatterns {
  private final Map<String, Glob> patterns = new LinkedHashMap<>();
  private boolean all;

  ChannelPatterns() {}

  ChannelPatterns(ChannelPatterns original) {
    patterns.putAll(original.patterns);
    all = original.all;
  }

  void reset(boolean toAll) {
    patterns.clear();
    all = toAll;
  }

  void add(String pattern) {
    if (all) {
      throw new RuleException(
          "Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does"
              + " not have any effect. Try 'resetchannels' to start with an empty list of"
              + " channels");
    }
    if (!Selector.isOneWord(pattern)) {
      throw RuleException.syntax();
    }
    patterns.put(pattern, new Glob(pattern));
  }

  boolean allowsEverything() {
    return all;
  }

  /// A subscription to a pattern needs that very pattern.
  boolean allows(ChannelArg.Kind kind, String name) {
    if (kind == ChannelArg.Kind.PATTERN) {
      return all || patterns.containsKey(name);
    }
    return all || patterns.values().stream().anyMatch(glob -> glob.matches(name));
  }

  @Override
  public String toString() {
    return all
        ? "&*"
        : patterns.keySet().stream().map("&"::concat).collect(Collectors.joining(" "));
  }
}
