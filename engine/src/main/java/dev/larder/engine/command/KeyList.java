package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Keys that follow a fixed word and take up half of the remaining words, as after `STREAMS`.
///
/// @param first the earliest word at which the fixed one may stand
/// @param options those that may come before it, whose values might be mistaken for it
public record KeyList(String word, KeyArg arg, int first, List<Syntax.Keyword> options) {
  static Optional<KeyList> in(List<Syntax> parts, Grammar grammar) {
    if (!parts.isEmpty()
        && parts.getLast() instanceof Syntax.Sequence last
        && last.parts().size() > 1
        && last.parts().get(0) instanceof Flag flag
        && last.parts().get(1) instanceof Syntax.Repeated repeated
        && repeated.values().getFirst() instanceof KeyArg key) {
      List<Syntax.Keyword> options =
          parts.stream()
              .map(Grammar::unwrap)
              .filter(Syntax.Keyword.class::isInstance)
              .map(Syntax.Keyword.class::cast)
              .toList();
      return Optional.of(
          new KeyList(flag.word(), key, grammar.leastWords - Grammar.leastWords(last), options));
    }
    return Optional.empty();
  }

  /// The keys of the request that starts at word `start` of a call.
  List<KeyPlace> placesIn(Call call, int start) {
    int at = start + 1;
    while (at < call.wordCount() && !call.word(at).is(word)) {
      Bytes name = call.word(at);
      at +=
          1
              + options.stream()
                  .filter(option -> name.is(option.word()))
                  .mapToInt(option -> option.values().size())
                  .sum();
    }
    int firstKey = at + 1;
    return IntStream.range(0, (call.wordCount() - firstKey) / 2)
        .mapToObj(n -> new KeyPlace(arg, firstKey + n))
        .toList();
  }
}
