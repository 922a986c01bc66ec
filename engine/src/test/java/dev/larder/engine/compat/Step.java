package dev.larder.engine.compat;

import dev.larder.resp.Reply;
import dev.larder.resp.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One request of a case, or a move of the clock.
///
/// @param text as it was written
record Step(String text, int client, List<String> words, Match match) {
  private static final String ADVANCE = "@advance";
  private static final String NOTIFY = "@notify";
  private static final String ALL = "@all";
  private static final Pattern STEP =
      Pattern.compile("(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'|[^;])++");
  private static final Pattern PARTS = Pattern.compile("(?:@(\\d) )?(.*?)(?: +(~[a-z-]{4,}))?");
  private static final Pattern RANGE = Pattern.compile("(.*)\\{(\\d+)\\.\\.(\\d+)}(.*)");
  private static final Pattern REPEAT = Pattern.compile("\\{([^{}]+)\\*(\\d+)}");

  /// Reads steps that semicolons separate.
  static List<Step> parseAll(String script) {
    return STEP.matcher(script.strip()).results().map(step -> parse(step.group().strip())).toList();
  }

  static Step parse(String text) {
    Matcher parts = PARTS.matcher(text);
    List<String> words =
        parts.matches() ? Words.split(parts.group(2)).orElse(List.of()) : List.of();
    if (words.isEmpty()) {
      throw new IllegalArgumentException("No command, or unbalanced quotes, in: " + text);
    }
    return new Step(
        text,
        parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1)),
        words.stream().flatMap(Step::expand).toList(),
        parts.group(3) == null ? Match.EXACT : Match.labelled(parts.group(3)));
  }

  boolean movesClock() {
    return words.getFirst().equals(ADVANCE);
  }

  /// The part of the reply that must match, or nothing for a move of the clock.
  Optional<Reply> run(Subject subject) {
    if (movesClock()) {
      subject.advance(Long.parseLong(words.get(1)));
      return Optional.empty();
    }
    if (words.getFirst().equals(NOTIFY)) {
      subject.notifyOf(words.get(1));
      return Optional.empty();
    }
    if (words.getFirst().equals(ALL)) {
      return Optional.of(
          match.apply(new Reply('*', null, subject.drain(client, words.subList(1, words.size())))));
    }
    return Optional.of(match.apply(subject.call(client, words)));
  }

  private static Stream<String> expand(String word) {
    String repeated =
        REPEAT
            .matcher(word)
            .replaceAll(
                it -> Matcher.quoteReplacement(it.group(1).repeat(Integer.parseInt(it.group(2)))));
    Matcher range = RANGE.matcher(repeated);
    return word.contains("..") && range.matches()
        ? IntStream.rangeClosed(Integer.parseInt(range.group(2)), Integer.parseInt(range.group(3)))
            .mapToObj(number -> range.group(1) + number + range.group(4))
        : Stream.of(repeated);
  }
}
