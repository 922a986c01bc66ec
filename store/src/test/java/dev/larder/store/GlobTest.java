package dev.larder.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *          | anything | true
          a*c*e      | abcdcxe  | true
          a*c*e      | abcdcxef | false
          h?llo      | hllo     | false
          h[ae]llo   | hallo    | true
          h[^e]llo   | hello    | false
          [c-a]      | b        | true
          [\\]]      | ]        | true
          a\\*       | a*       | true
          a\\*       | ab       | false
          a\\        | a\\      | true
          [ab        | b        | true
          []a        | a        | false
          abc**      | abc      | true
          """)
  void matchesAsRedisDoes(String pattern, String text, boolean matches) {
    assertThat(new Glob(pattern.getBytes(UTF_8)).matches(text)).isEqualTo(matches);
  }

  @Test
  void everyByteOfAPlainPrefixCounts() {
    for (int length = 1; length <= 25; length++) {
      String prefix = "\u00e9:0123456789abcdefghijklm".substring(0, length);
      var glob = new Glob((prefix + "*"));
      assertThat(glob.matches(prefix)).isTrue();
      assertThat(glob.matches(prefix + "more")).isTrue();
      assertThat(glob.matches(prefix.substring(0, length - 1))).isFalse();
      for (int i = 0; i < length; i++) {
        String other = new StringBuilder(prefix).replace(i, i + 1, "_") + "more";
        assertThat(glob.matches(other)).as(other).isFalse();
      }
    }
  }

  @Test
  void manyStarsDoNotTakeExponentialTime() {
    assertThat(new Glob(("a*".repeat(200) + "b").getBytes(UTF_8)).matches("a".repeat(1_000)))
        .isFalse();
  }
}
