package dev.larder.engine.command;

import java.util.Optional;

/// Where a command has channels or patterns: at word `first`, and if `repeated` at all after it.
///
/// @param needsPermission false for a command that only gives subscriptions up, as any user may
public record ChannelSpec(ChannelArg arg, int first, boolean repeated, boolean needsPermission) {
  /// The word after the last channel, in a request of the right arity.
  public int end(int wordCount) {
    return repeated ? wordCount : first + 1;
  }

  /// A command's channels come first. Only one that gives them up may name none, to mean all.
  static Optional<ChannelSpec> in(Grammar grammar) {
    if (grammar.leading.length > 0 && grammar.leading[0] instanceof ChannelArg arg) {
      return Optional.of(new ChannelSpec(arg, grammar.nameWords, false, true));
    }
    if (grammar.steps.length > 0
        && grammar.steps[0] instanceof Grammar.Values values
        && values.values()[0] instanceof ChannelArg arg) {
      return Optional.of(new ChannelSpec(arg, grammar.nameWords, true, values.least() > 0));
    }
    return Optional.empty();
  }
}
