package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestParserTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void findsTheSameRequestsHoweverTheBytesAreCut(long seed) {
    var random = new SplittableRandom(seed);
    var sent = new ArrayList<List<String>>();
    var wire = new StringBuilder();
    for (int i = 0; i < 200; i++) {
      List<String> words =
          Stream.generate(() -> randomWord(random)).limit(random.nextInt(1, 14)).toList();
      sent.add(words);
      if (i % 5 == 0) {
        wire.append(
            words.stream()
                .map(Words::quote)
                .collect(Collectors.joining(" ", "\r\n*0\r\n", "\r\n")));
      } else {
        wire.append("*" + words.size() + "\r\n");
        words.forEach(word -> wire.append("$" + word.length() + "\r\n" + word + "\r\n"));
      }
    }
    assertThat(parse(wire.toString(), true, () -> random.nextInt(1, 40))).isEqualTo(sent);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          *x~                | true  | invalid multibulk length
          *01~               | true  | invalid multibulk length
          *2147483648~       | true  | invalid multibulk length
          *1~:1~             | true  | expected '$', got ':'
          *1~$-1~            | true  | invalid bulk length
          *1~$~              | true  | invalid bulk length
          *1~$1000001~       | true  | invalid bulk length
          GET "a~            | true  | unbalanced quotes in request
          GET "a"b~          | true  | unbalanced quotes in request
          *11~               | false | unauthenticated multibulk length
          *1~$16385~         | false | unauthenticated bulk length
          """)
  void namesWhatIsWrong(String wire, boolean authenticated, String problem) {
    assertThatThrownBy(() -> parse(wire.replace("~", "\r\n"), authenticated, () -> 100))
        .hasMessage("Protocol error: " + problem);
  }

  @ParameterizedTest
  @CsvSource({"x, inline request", "*, mbulk count string", "*1~$, bulk count string"})
  void refusesALineWithoutEnd(String start, String what) {
    assertThatThrownBy(
            () -> parse(start.replace("~", "\r\n") + "1".repeat(70_000), true, () -> 70_000))
        .hasMessage("Protocol error: too big " + what);
  }

  @Test
  void noGarbageMakesItReadOutOfBounds() {
    var random = new SplittableRandom(1);
    int refused = 0;
    for (int i = 0; i < 3_000; i++) {
      var wire = new StringBuilder("*");
      random
          .ints(random.nextInt(12), 0, 9)
          .forEach(
              n ->
                  wire.append(
                      List.of("*", "$", "1", "2", "\r\n", "\r", "-", "\"", "1\r\n$").get(n)));
      try {
        parse(wire.toString(), true, () -> 3);
      } catch (ProtocolException e) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static String randomWord(SplittableRandom random) {
    byte[] word = new byte[random.nextInt(1 << random.nextInt(8))];
    random.nextBytes(word);
    return new String(word, ISO_8859_1);
  }

  /// Parses from a block of exactly the bytes so far, so that checked mode sees any read past them.
  private static List<List<String>> parse(
      String wire, boolean authenticated, Supplier<Integer> pieces) {
    var parser = new RequestParser();
    parser.limit(1_000_000, authenticated);
    var found = new ArrayList<List<String>>();
    try (var requests = new Requests();
        var arena = Arena.ofConfined()) {
      long base = arena.allocateFrom(ValueLayout.JAVA_BYTE, wire.getBytes(ISO_8859_1)).address();
      long at = base;
      for (int arrived = 0; arrived < wire.length(); ) {
        arrived = Math.min(wire.length(), arrived + pieces.get());
        Memory.expose(base, arrived);
        try {
          for (long next;
              at < base + arrived
                  && (next = parser.parse(at, base + arrived, requests))
                      != RequestParser.INCOMPLETE;
              at = next) {
            if (requests.size() == 1) {
              found.add(
                  IntStream.range(0, requests.wordCount(0))
                      .mapToObj(i -> requests.word(i, new Bytes()).text())
                      .toList());
            }
            requests.clear();
          }
        } finally {
          Memory.conceal(base, arrived);
        }
      }
    }
    return found;
  }
}
