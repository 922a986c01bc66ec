package dev.larder.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.client.Session;
import dev.larder.resp.Reply;
import dev.larder.store.Allocator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Commands that would take more memory than there is.
class ScarceMemoryTest {
  private static final String LONG = "x".repeat(3_000);

  @AutoClose private final TestEngine larder = new TestEngine();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SORT list ALPHA STORE to",
        "SUNIONSTORE to set set",
        "SDIFFSTORE to set",
        "ZUNIONSTORE to 2 sorted set",
        "ZRANGESTORE to sorted 0 -1",
        "GEOSEARCHSTORE to sorted FROMLONLAT 1 2 BYRADIUS 9 km",
        "BITOP NOT to text",
        "COPY list to REPLACE",
        "COPY stream to REPLACE",
        "COPY sorted to REPLACE"
      })
  void aRefusedStoreLeavesItsDestination(String command) {
    for (int i = 0; i < 5; i++) {
      for (String add :
          List.of(
              "RPUSH list ",
              "SADD set ",
              "GEOADD sorted 1 2 ",
              "APPEND text ",
              "XADD stream * a ")) {
        larder.run(add + i + LONG);
      }
    }
    larder.run("SET to old");
    Map<String, String> before = Contents.of(larder.engine);
    Allocator allocator = larder.engine.keyspace().allocator();
    int refusals = 0;
    for (; ; refusals++) {
      allocator.refuseBeyond(larder.usedBytes() + 200L * refusals);
      Reply reply = larder.reply(command);
      allocator.refuseBeyond(Long.MAX_VALUE);
      if (!reply.isError()) {
        break;
      }
      assertThat(reply.toString()).startsWith("-OOM");
      assertThat(Contents.of(larder.engine)).isEqualTo(before);
    }
    assertThat(refusals).isGreaterThan(10);
    assertThat(Contents.of(larder.engine)).isNotEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SORT list BY nosort GET text*",
        "SORT list BY text* ALPHA",
        "SORT list BY nosort {GET*} STORE to",
        "XREAD STREAMS {stream} {0}",
        "XREADGROUP GROUP g c STREAMS {stream} {0}",
        "XCLAIM stream g c 0 {1}",
        "BLPOP {missing} 0",
        "XREAD BLOCK 0 STREAMS {missing} {0}"
      })
  void namingOneValueOftenCannotExhaustMemory(String command) {
    larder.run("SET texta " + LONG);
    larder.run("RPUSH list" + " a".repeat(200));
    larder.run("XADD stream 1 a " + LONG);
    larder.run("XGROUP CREATE stream g 0");
    larder.run("XREADGROUP GROUP g c STREAMS stream >");
    larder.settings.mostWorkingBytes = 100_000;

    String request =
        Pattern.compile("\\{(.*?)}")
            .matcher(command)
            .replaceAll(word -> (word.group(1).replace("*", " none") + " ").repeat(200));

    assertThat(larder.run(request)).startsWith("-OOM the command needs more than");
    assertThat(larder.run("XREAD STREAMS stream 0")).startsWith("*[*[\"stream\", *[*[\"1-0\"");
  }

  @Test
  void watchedKeysAndBlockedRequestsAreCountedAndBounded() {
    larder.settings.mostWorkingBytes = 100_000;
    TestClient client = larder.connect();
    for (int i = 0; i < 10; i++) {
      client.run("WATCH " + LONG);
    }
    assertThat(client.session.keptBytes()).isEqualTo(Session.bytesToKeep(1, LONG.length()));
    assertThat(client.run("WATCH " + LONG.repeat(4)).toString()).startsWith("-OOM");
    client.run("UNWATCH");

    client.block("BLPOP " + LONG + " 0");
    assertThat(client.session.keptBytes()).isGreaterThan(LONG.length());
    larder.run("RPUSH " + LONG + " a");
    assertThat(client.receive()).hasSize(1);
    assertThat(client.session.keptBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE"})
  void subscriptionsOfAllClientsAreBounded(String subscribe) {
    larder.settings.mostWorkingBytes = 16_000;
    TestClient first = larder.connect();
    TestClient second = larder.connect();
    first.run("SUBSCRIBE " + LONG);
    String request = subscribe + " a" + LONG + " b" + LONG;
    assertThat(second.run(request).toString()).startsWith("-OOM");
    assertThat(second.run("GET k").toString()).isEqualTo("$nil");

    first.run("RESET");
    assertThat(second.run(subscribe + " " + LONG + LONG).toString()).doesNotStartWith("-");
  }
}
