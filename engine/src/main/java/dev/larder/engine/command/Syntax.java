package dev.larder.engine.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A part of a command's syntax: an [Arg], or a way of combining them.
///
/// Parts that start with a fixed word are options. Neighbouring options may come in any order, and
/// one that is given twice takes its last value. A required [Flag] after them, such as `ITEMS`,
/// ends them.
public sealed interface Syntax
    permits Arg,
        Syntax.Omissible,
        Syntax.OneOf,
        Syntax.Keyword,
        Syntax.Repeated,
        Syntax.Operations,
        Syntax.Sequence {
  /// A part that may be left out.
  record Omissible(Syntax part) implements Syntax {}

  /// Options of which only one may be given.
  record OneOf(String name, List<Syntax> options) implements Syntax {}

  /// A fixed word, and the values that follow it.
  record Keyword(String word, List<Arg> values) implements Syntax {}

  /// Values that come once or more: as often as `count` says, or else for as long as words remain.
  record Repeated(String name, List<Arg> values, @Nullable LongArg count) implements Syntax {}

  /// Keywords that come in any number and order, and each of which counts. They end a command,
  /// whose handler goes through them with [Call#nextOperation].
  record Operations(String name, List<Keyword> kinds) implements Syntax {}

  /// Parts whose order and errors no general rule gives. They end a command, whose handler reads
  /// them with a [WordCursor].
  record Sequence(String name, List<Syntax> parts) implements Syntax {}

  static Syntax sequence(String name, Syntax... parts) {
    return new Sequence(name, List.of(parts));
  }

  static Syntax optional(Syntax part) {
    return new Omissible(part);
  }

  static Syntax oneOf(String name, Syntax... options) {
    return new OneOf(name, List.of(options));
  }

  static Syntax after(String word, Arg... values) {
    return new Keyword(word, List.of(values));
  }

  static Operations operations(String name, Keyword... kinds) {
    return new Operations(name, List.of(kinds));
  }

  static Keyword operation(String word, Arg... values) {
    return new Keyword(word, List.of(values));
  }

  static Syntax repeated(Arg value) {
    return repeated(value.name(), value);
  }

  static Syntax repeated(String name, Arg... values) {
    return new Repeated(name, List.of(values), null);
  }

  /// As [#repeated], `count` times. `count` is the argument just before.
  static Syntax counted(LongArg count, String name, Arg... values) {
    return new Repeated(name, List.of(values), count);
  }
}
