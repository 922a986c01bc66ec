package dev.larder.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest {
  @ParameterizedTest
  @ValueSource(strings = {"x", "EX", "get", "BF.ADD", "sort_ro", "flushall", "GEORADIUS_RO"})
  void matchesWhatDiffersOnlyInLetterCase(String text) {
    var token = new Token(text);
    try (var buffer = new NativeBuffer()) {
      Bytes word = buffer.append(text.getBytes(ISO_8859_1)).bytes();
      for (int i = 0; i < text.length(); i++) {
        for (int other = 0; other < 256; other++) {
          Memory.putByte(word.address() + i, other);
          long head = Token.headOf(word);
          assertThat(token.matches(word, head)).as(word.text()).isEqualTo(word.is(text));
          assertThat(!word.is(text) || Token.hashOf(head, word.length()) == token.hash()).isTrue();
        }
        Memory.putByte(word.address() + i, text.charAt(i));
      }
      Bytes padded = buffer.append(new byte[1]).bytes();
      assertThat(token.matches(padded, Token.headOf(padded))).isFalse();
    }
  }
}
