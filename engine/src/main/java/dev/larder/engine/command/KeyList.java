package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Keys that follow a fixed word and take up half of the remaining words, as after `STREAMS`. A
/// list that is `optional` takes up all of them, and stands in for the command's own key.
///
/// @param first the earliest word at which the fixed one may stand
/// @param options those that may come before it, whose values might be mistaken for it
public record KeyList(
    String word, KeyArg arg, int first, List<Syntax.Keyword> options, boolean optional) {
  static Optional<KeyList> in(List<Syntax> parts, Grammar grammar) {
    if (!parts.isEmpty()
        && Grammar.unwrap(parts.getLast()) instanceof Syntax.Sequence last
        && last.parts().size() > 1
        && last.parts().get(0) instanceof Flag flag
        && last.parts().get(1) instanceof Syntax.Repeated repeated
        && repeated.values().getFirst() instanceof KeyArg key) {
      List<Syntax.Keyword> options =
          parts.stream()
              .map(Grammar::unwrap)
              .flatMap(
                  part ->
                      part instanceof Syntax.OneOf oneOf
                          ? oneOf.options().stream()
                          : Stream.of(part))
              .filter(Syntax.Keyword.class::isInstance)
              .map(Syntax.Keyword.class::cast)
              .toList();
      int first = grammar.leastWords - Grammar.leastWords(parts.getLast());
      return Optional.of(
          new KeyList(
              flag.word(), key, first, options, parts.getLast() instanceof Syntax.Omissible));
    }
    return Optional.empty();
  }

  /// The remaining words divided by the number of keys among them.
  public int wordsPerKey() {
    return optional ? 1 : 2;
  }

  /// Whether the request that starts at word `start` of a call has the fixed word.
  boolean isIn(Call call, int start) {
    return find(call, start) < call.wordCount();
  }

  /// The keys of the request that starts at word `start` of a call.
  List<KeyPlace> placesIn(Call call, int start) {
    int firstKey = find(call, start) + 1;
    return IntStream.range(0, (call.wordCount() - firstKey) / wordsPerKey())
        .mapToObj(n -> new KeyPlace(arg, firstKey + n))
        .toList();
  }

  private int find(Call call, int start) {
    int at = start + (optional ? first : 1);
    while (at < call.wordCount() && !call.word(at).is(word)) {
      Bytes name = call.word(at);
      at +=
          1
              + options.stream()
                  .filter(option -> name.is(option.word()))
                  .mapToInt(option -> option.values().size())
                  .sum();
    }
    return at;
  }
}
