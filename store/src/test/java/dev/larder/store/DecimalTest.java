package dev.larder.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalTest {
  @Test
  void spellsEachNumberOfUpToEightDigitsInAWord() {
    for (int value = 0; value < 100_000_000; value += 1 + value / 5_000) {
      String digits = Integer.toString(value);
      byte[] word =
          ByteBuffer.allocate(Long.BYTES)
              .putLong(Long.reverseBytes(Decimal.asWord(value, Decimal.length(value))))
              .array();
      assertThat(new String(word, ISO_8859_1).trim()).isEqualTo(digits);
    }
  }

  @ParameterizedTest
  @ValueSource(
      longs = {
        0,
        7,
        -7,
        10,
        -10,
        999_999_999_999L,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        Long.MIN_VALUE + 1
      })
  void writesAndReadsTheCanonicalSpelling(long value) {
    try (var buffer = new NativeBuffer()) {
      Bytes text = buffer.appendDecimal(value).bytes();
      assertThat(text.text()).isEqualTo(Long.toString(value));
      assertThat(Decimal.parse(text)).isEqualTo(value);
      assertThat(Decimal.isValid(value, text)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "-0",
        "01",
        "+1",
        " 1",
        "1 ",
        "1.0",
        "9223372036854775808",
        "-9223372036854775809",
        "18446744073709551617",
        "\u00b1"
      })
  void refusesEveryOtherSpelling(String spelling) {
    try (var buffer = new NativeBuffer()) {
      Bytes text = buffer.append(spelling.getBytes(ISO_8859_1)).bytes();
      assertThat(Decimal.isValid(Decimal.parse(text), text)).isFalse();
    }
  }
}
