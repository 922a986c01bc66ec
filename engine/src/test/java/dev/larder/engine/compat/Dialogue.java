package dev.larder.engine.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/// Cases for what Redis 8.0 lacks, whose replies are written by hand.
public final class Dialogue {
  private Dialogue() {}

  /// Runs lines such as `DELEX k -> :0`, spelled as in a recording, on an empty engine in each
  /// protocol.
  public static void verify(String lines) {
    List<String> expected = lines.lines().map(String::strip).filter(it -> !it.isEmpty()).toList();
    List<Step> steps = expected.stream().map(line -> Step.parse(line.split(" -> ", 2)[0])).toList();
    String transcript = new Case("", steps).transcript(LarderSubject::new);
    assertThat(transcript.strip().lines().map(String::strip)).containsExactlyElementsOf(expected);
  }
}
