package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LegibleTest {
  @Test
  void keepsLettersAndEscapesTheRest() {
    String bytes = new String("é茶 <b>\\\n\033[2J\u202e".getBytes(UTF_8), ISO_8859_1) + "\377";
    assertThat(Legible.spell(bytes)).isEqualTo("é茶 <b>\\\\\\x0a\\x1b[2J\\xe2\\x80\\xae\\xff");
  }

  @Test
  void anyBytesComeBack() {
    var random = new SplittableRandom(1);
    String alphabet = "\\x41$ \0\303\251\360\237\215\265\377";
    for (int round = 0; round < 2000; round++) {
      var bytes = new StringBuilder();
      random.ints(round % 12, 0, alphabet.length()).forEach(i -> bytes.append(alphabet.charAt(i)));
      assertThat(Legible.bytesOf(Legible.spell(bytes.toString()))).isEqualTo(bytes.toString());
    }
  }
}
