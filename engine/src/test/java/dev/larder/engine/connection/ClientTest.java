package dev.larder.engine.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.info.InfoText;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClientTest {
  private static final List<String> WRITE = List.of("SET", "a", "1");
  private static final List<String> READ = List.of("GET", "a");

  private final TestEngine larder = new TestEngine();
  private final TestClient other = larder.connect();

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void theListDescribesEachConnection() {
    larder.advance(3000);
    List.of(
            "CLIENT SETNAME worker",
            "CLIENT SETINFO LIB-NAME jedis",
            "CLIENT NO-TOUCH ON",
            "SELECT 3",
            "WATCH a b",
            "MULTI",
            "GET a")
        .forEach(other::run);
    larder.advance(2000);
    assertThat(larder.reply("CLIENT LIST").asText().lines())
        .hasSize(2)
        .first()
        .asString()
        .contains("flags=N", "cmd=client|list");
    assertThat(larder.reply("CLIENT LIST ID 2").asText())
        .isEqualTo(
            "id=2 addr=127.0.0.1:50002 laddr=127.0.0.1:6379 name=worker age=5 idle=2 flags=xT db=3"
                + " sub=0 psub=0 ssub=0 multi=1 watch=2 qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=20"
                + " obl=0 oll=0 omem=0 tot-mem=2076 cmd=get user=default redir=-1 resp=2"
                + " lib-name=jedis lib-ver=\n");
  }

  @Test
  void repliesCanBeSkippedOrTurnedOff() {
    Stream.of(
            "CLIENT REPLY SKIP",
            "ECHO 1",
            "ECHO 2",
            "CLIENT REPLY OFF",
            "CLIENT REPLY SKIP",
            "ECHO 3",
            "NOTHING",
            "CLIENT REPLY ON")
        .forEach(line -> other.send(List.of(line.split(" "))));
    assertThat(other.receive()).hasToString("[\"2\", +OK]");
  }

  @Test
  void killTakesOnlyThoseThatPassEveryFilter() {
    larder.advance(10_000);
    TestClient young = larder.connect();
    assertThat(larder.run("CLIENT KILL MAXAGE 5 ID 3")).isEqualTo(":0");
    assertThat(larder.run("CLIENT KILL MAXAGE 5")).isEqualTo(":1");
    assertThat(other.session.isClosing()).isTrue();
    assertThat(young.run("CLIENT KILL " + young.remoteAddress())).hasToString("+OK");
    assertThat(InfoText.of(larder, "clients")).containsEntry("connected_clients", "1");
  }

  @Test
  void unblockEndsAWaitEitherWay() {
    other.block("BLPOP list 0");
    assertThat(larder.run("CLIENT UNBLOCK 2")).isEqualTo(":1");
    assertThat(other.receive()).hasToString("[*nil]");
    other.block("BLPOP list 0");
    assertThat(larder.run("CLIENT UNBLOCK 2 ERROR")).isEqualTo(":1");
    assertThat(other.receive()).hasToString("[-UNBLOCKED client unblocked via CLIENT UNBLOCK]");
    assertThat(larder.run("CLIENT UNBLOCK 2")).isEqualTo(":0");
    assertThat(InfoText.of(larder, "commandstats").get("cmdstat_blpop"))
        .startsWith("calls=2,")
        .endsWith("failed_calls=1");
  }

  @Test
  void aPauseOfWritesHoldsWritesAndExpiry() {
    larder.run("SET brief 1 PX 10");
    other.run("MULTI");
    other.call(WRITE);
    larder.run("CLIENT PAUSE 100 WRITE");
    assertThat(other.send(List.of("EXEC"))).isFalse();
    larder.advance(100);
    larder.settle();
    assertThat(InfoText.of(larder, "all"))
        .containsEntry("blocked_clients", "1")
        .containsEntry("expired_keys", "0");
    larder.advance(1);
    larder.settle();
    assertThat(InfoText.of(larder, "all"))
        .containsEntry("blocked_clients", "0")
        .containsEntry("expired_keys", "1");
    assertThat(other.run("EXEC")).hasToString("*[+OK]");
  }

  @Test
  void readsDuringAPauseNeitherExpireNorEvict() {
    List.of("SET brief 1 PX 10", "MSET a 1 b 2", "SET last 3", "CLIENT PAUSE 100 WRITE")
        .forEach(larder::run);
    larder.settings.evictionPolicy = EvictionPolicy.ALLKEYS_LRU;
    larder.settings.maxMemoryBytes = 1;
    larder.advance(50);
    assertThat(larder.run("MGET brief a")).isEqualTo("*[$nil, \"1\"]");
    assertThat(larder.run("DBSIZE")).isEqualTo(":4");
    larder.settings.maxMemoryBytes = 0;
  }

  @Test
  void aSecondPauseNeitherShortensNorLoosensTheFirst() {
    List.of("MULTI", "CLIENT PAUSE 100 ALL", "CLIENT PAUSE 10 WRITE", "EXEC").forEach(larder::run);
    larder.advance(100);
    assertThat(other.send(READ)).isFalse();
    larder.advance(1);
    larder.run("CLIENT PAUSE 100 WRITE");
    assertThat(other.send(READ)).isTrue();
    assertThat(other.send(WRITE)).isFalse();
  }
}
