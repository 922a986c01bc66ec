package dev.larder.store.floating;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoublesTest {
  private final NativeBuffer buffer = new NativeBuffer();

  @AfterEach
  void close() {
    buffer.close();
  }

  /// The right-hand texts are Redis's.
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "+1, 1",
    ".5, 0.5",
    "5., 5",
    "007, 7",
    "1E+5, 100000",
    "-0, -0",
    "0e-999, 0",
    "0x10, 16",
    "0x.8, 0.5",
    "-0x1p3, -8",
    "+inf, inf",
    "-INF, -inf",
    "infinity, inf",
    "4e-324, 5e-324",
    "1e22, 1e+22",
    "1e23, 99999999999999990000000",
    "123456789012345678901234567890, 1.2345678901234568e+29",
    "4611686018427387904, 4611686018427387904",
    "4611686018427388904, 4611686018427389000",
    "1e-5, 0.00001",
    "1e-7, 1e-7",
    "0.00012345678, 1.2345678e-4",
    "1234.56789012345, 1234.56789012345",
    "12345.6789012345, 1.23456789012345e+4"
  })
  void readsAndWritesAsRedisDoes(String text, String printed) {
    assertThat(print(parse(text))).isEqualTo(printed);
  }

  @ParameterizedTest(name = "[{0}]")
  @ValueSource(
      strings = {
        "",
        " 1",
        "1 ",
        "+-1",
        "-",
        ".",
        "1..",
        "1e",
        "1e+",
        "e5",
        "0x",
        "0x.",
        "1f",
        "1d",
        "infin",
        "nan",
        "1\0",
        "1e999",
        "1e-999",
        "2e-324",
        "1e99999999999999999999",
        "0x1p9999",
        "0x1p-9999"
      })
  void refusesOtherText(String text) {
    assertThat(parse(text)).isNaN();
  }

  /// The right-hand texts are those of C's `printf`.
  @ParameterizedTest(name = "{0} to {1} digits")
  @CsvSource({
    "0.1, 17, 0.10000000000000001",
    "-0.0, 6, -0",
    "0.0001, 6, 0.0001",
    "-0.00005, 6, -5e-05",
    "100000, 6, 100000",
    "999999.5, 6, 1e+06",
    "2.5, 1, 2",
    "1.25e300, 14, 1.25e+300"
  })
  void spellsTheGeneralFormat(double value, int digits, String spelt) {
    assertThat(GeneralFormat.spell(value, digits)).isEqualTo(spelt);
  }

  @Test
  void readsRandomDigitsAsJavaDoes() {
    var random = new SplittableRandom(1);
    for (int i = 0; i < 100_000; i++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(1, 23), 0, 10).forEach(text::append);
      text.insert(random.nextInt(text.length() + 1), '.');
      text.append('e').append(i % 2 == 0 ? random.nextInt(-30, 30) : random.nextInt(-360, 330));
      Bytes bytes = bytesOf(text.toString());
      assertThat(DoubleParser.parseSaturating(bytes.address(), bytes.length()))
          .as("%s", text)
          .isEqualTo(Double.parseDouble(text.toString()));
    }
  }

  @Test
  void whatIsWrittenReadsBack() {
    var random = new SplittableRandom(2);
    for (int i = 0; i < 100_000; i++) {
      double value =
          switch (i % 4) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(64));
            case 2 -> Math.scalb(1.0, random.nextInt(-1074, 1024));
            default -> random.nextInt() / Math.pow(10, random.nextInt(-20, 20));
          };
      String text = print(value);
      assertThat(Double.valueOf(parse(text))).as(text).isEqualTo(Double.valueOf(value));
    }
  }

  private double parse(String text) {
    return DoubleParser.parse(bytesOf(text));
  }

  private Bytes bytesOf(String text) {
    return buffer.clear().append(text.getBytes(ISO_8859_1)).bytes();
  }

  private String print(double value) {
    buffer.truncate(DoublePrinter.write(value, buffer.clear().extend(DoublePrinter.MAX_LENGTH)));
    return buffer.bytes().text();
  }
}
