package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RespWriterTest {
  @ParameterizedTest(name = "RESP{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | *6~$1~a~$-1~$3~-12~*-1~$3~1.5~$2~hi~*0~+OK~:-1~:42~:100~
          3 | %3~$1~a~_~$3~-12~_~,1.5~=6~txt:hi~#0~+OK~:-1~:42~:100~
          """)
  void writesEachValueInTheProtocolsForm(int protocol, String expected) {
    try (var out = new RespBuffer()) {
      out.setProtocol(protocol);
      out.map(3);
      out.bulk("a");
      out.nil();
      out.bulkDecimal(-12);
      out.nilArray();
      out.floating(1.5);
      out.verbatim("hi");
      out.set(0);
      out.ok();
      LongStream.of(-1, 42, 100).forEach(out::integer);
      assertThat(new String(out.toArray(), ISO_8859_1))
          .isEqualTo(expected.replace("~", "\r\n").replace('#', '~'));
    }
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"0", "-inf", "1234.5678", "1234.56789", "-1.2345678901234568e-300"})
  void writesDoublesOfAnyLength(String digits) {
    double value = Double.parseDouble(digits.replace("inf", "Infinity"));
    try (var out = new RespBuffer()) {
      out.floating(value);
      out.setProtocol(3);
      out.floating(value);
      assertThat(new String(out.toArray(), ISO_8859_1))
          .isEqualTo("$%d\r\n%s\r\n,%s\r\n", digits.length(), digits, digits);
    }
  }

  @Test
  void anErrorStaysOnOneLineAndCanReplaceAReply() {
    try (var out = new RespBuffer()) {
      out.bulk("x".repeat(1_000));
      out.rollBack(0);
      out.error("ERR a\r\n+OK");
      assertThat(new String(out.toArray(), ISO_8859_1)).isEqualTo("-ERR a  +OK\r\n");
    }
  }
}
