package dev.larder.engine.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Glob;
import java.util.List;

/// A pattern, a line break and a text. A plain prefix, which has a short cut, must match as the
/// same prefix does behind a wildcard, and any text must match itself once it is escaped.
public final class GlobFuzz implements FuzzTarget {
  @Override
  public List<String> seeds() {
    return List.of(
        "a*c?[d-f]*[^x]\\*\nabcxeyz*", "*a*a*[b\naaab", "some:long:prefix:*\nsome:long:prefix:1");
  }

  @Override
  public boolean accepts(String input) {
    String[] halves = input.split("\n", 2);
    if (halves.length < 2 || halves[1].isEmpty()) {
      return false;
    }
    String pattern = halves[0];
    String text = halves[1];
    boolean matches = matches(pattern, text);
    assertThat(matches("?" + pattern, "x" + text)).isEqualTo(matches);
    assertThat(matches(text.replaceAll("[*?\\[\\\\]", "\\\\$0"), text)).isTrue();
    return matches;
  }

  private static boolean matches(String pattern, String text) {
    return new Glob(pattern.getBytes(ISO_8859_1)).matches(text);
  }
}
