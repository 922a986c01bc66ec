package dev.larder.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.larder.server.security.ClientTls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  private final Access access =
      new Access(false, new ClientTls(null, null, null, null), "ops", "NO_SUCH_VARIABLE");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          secret@cache_1               | cache_1:6379 | [ops, secret]
          secret@[::1]:7000            | ::1:7000     | [ops, secret]
          redis://secret@h:1/0         | h:1          | [ops, secret]
          redis://:secret@h            | h:6379       | [ops, secret]
          redis://ann:a%40b%2F:c+d@h:1 | h:1          | [ann, a@b/:c+d]
          """)
  void readsUrls(String text, String address, String login) {
    ServerUrl url = access.toUrl(text);
    assertThat(url).hasToString(address);
    assertThat(url.login()).hasToString(login);
    assertThat(url.tls()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://secret@h", "redis://secret@", "secret@h:99999", "h:x", "a secret@h"})
  void refusesOthersWithoutRepeatingThem(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> access.toUrl(text))
        .withMessageStartingWith("The URL is not")
        .withMessageNotContaining("secret");
  }

  @Test
  void neverPassesForAnotherUserThanTheOneNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> access.toUrl("h:1"))
        .withMessage("--user needs its password in NO_SUCH_VARIABLE");
  }

  @Test
  void checksTheHostWhenItTrustsPublicAuthorities() {
    assertThat(access.toUrl("rediss://secret@h").tls().orElseThrow().checksHost()).isTrue();
  }
}
