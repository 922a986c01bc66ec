package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyTest {
  @ParameterizedTest(name = "[{0}]")
  @ValueSource(strings = {"", "HTTP/1.1 400 Bad Request", "* OK IMAP", "$", "$-2", "*-2", "%x"})
  void anotherProtocolIsAFailureOfTheConnection(String line) {
    var in = new ByteArrayInputStream((line + "\r\n").getBytes(ISO_8859_1));

    assertThatIOException()
        .isThrownBy(() -> Reply.read(in))
        .withMessage("Not a RESP reply: \"" + line + "\"");
  }
}
