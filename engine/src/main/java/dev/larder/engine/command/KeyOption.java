package dev.larder.engine.command;

import java.util.List;
import java.util.stream.Stream;

/// An option whose value is a key, such as `STORE destination`.
///
/// @param first the earliest word at which the option may stand
public record KeyOption(String word, KeyArg arg, int first) {
  static List<KeyOption> in(List<Syntax> parts, Grammar grammar) {
    return parts.stream().flatMap(part -> within(part, grammar.leastWords)).toList();
  }

  private static Stream<KeyOption> within(Syntax part, int first) {
    return switch (part) {
      case Syntax.Omissible omissible -> within(omissible.part(), first);
      case Syntax.Sequence sequence ->
          sequence.parts().stream().flatMap(inner -> within(inner, first));
      case Syntax.OneOf oneOf -> oneOf.options().stream().flatMap(option -> within(option, first));
      case Syntax.Keyword(String word, List<Arg> values)
          when !values.isEmpty() && values.getFirst() instanceof KeyArg key ->
          Stream.of(new KeyOption(word, key, first));
      default -> Stream.empty();
    };
  }
}
