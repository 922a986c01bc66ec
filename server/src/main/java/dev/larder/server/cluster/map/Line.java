package dev.larder.server.cluster.map;

import dev.larder.resp.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The words of one line, quoted as at the prompt of `redis-cli`. What is wrong with it is an
/// [IllegalArgumentException].
final class Line {
  private final Deque<String> words;

  Line(String text) {
    words =
        new ArrayDeque<>(
            Words.split(text)
                .orElseThrow(() -> new IllegalArgumentException("a line has unbalanced quotes")));
  }

  static String spell(Object... words) {
    return Stream.of(words)
        .map(String::valueOf)
        .map(word -> word.matches("[\\w.:,-]+") ? word : Words.quote(word))
        .collect(Collectors.joining(" "));
  }

  String word() {
    if (words.isEmpty()) {
      throw new IllegalArgumentException("a line is too short");
    }
    return words.pop();
  }

  int integer() {
    return Integer.parseInt(word());
  }

  long number() {
    return Long.parseLong(word());
  }

  SlotSet slots() {
    return SlotSet.parse(word());
  }
}
