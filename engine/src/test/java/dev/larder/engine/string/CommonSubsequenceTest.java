package dev.larder.engine.string;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CommonSubsequenceTest {
  @Test
  void agreesWithTheTableOfLengths() {
    var random = new SplittableRandom(1);
    try (var larder = new TestEngine()) {
      for (int round = 0; round < 200; round++) {
        String first = text(random);
        String second = text(random);
        larder.run("MSET a '" + first + "' b '" + second + "'");
        assertThat(larder.reply("LCS a b").asText())
            .as("%s and %s", first, second)
            .isEqualTo(byTable(first, second));
      }
    }
  }

  private static String text(SplittableRandom random) {
    return random
        .ints(random.nextInt(200), 'a', 'b' + random.nextInt(26))
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }

  private static String byTable(String first, String second) {
    var lengths = new int[first.length() + 1][second.length() + 1];
    for (int i = 1; i <= first.length(); i++) {
      for (int j = 1; j <= second.length(); j++) {
        lengths[i][j] =
            first.charAt(i - 1) == second.charAt(j - 1)
                ? lengths[i - 1][j - 1] + 1
                : Math.max(lengths[i - 1][j], lengths[i][j - 1]);
      }
    }
    var common = new StringBuilder();
    for (int i = first.length(), j = second.length(); i > 0 && j > 0; ) {
      if (first.charAt(i - 1) == second.charAt(j - 1)) {
        common.append(first.charAt(--i));
        j--;
      } else if (lengths[i - 1][j] > lengths[i][j - 1]) {
        i--;
      } else {
        j--;
      }
    }
    return common.reverse().toString();
  }
}
