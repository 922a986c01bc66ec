package dev.larder.engine.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AccessControlTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @Test
  void theGateIsInForceOnlyWhileSomeUserIsRestricted() {
    larder.run("ACL SETUSER admin on >secret ~* &* +@all");
    assertThat(larder.engine.gates().isEmpty()).isTrue();
    larder.run("ACL SETUSER admin -flushall");
    assertThat(larder.engine.gates().isEmpty()).isFalse();
    larder.run("ACL DELUSER admin");
    assertThat(larder.engine.gates().isEmpty()).isTrue();
  }

  @Test
  void deletingAUserEndsItsSessions() {
    TestClient other = logIn("+@all");
    TestClient self = logIn("+@all");
    assertThat(self.run("ACL DELUSER u")).hasToString(":1");
    assertThat(List.of(other, self)).allMatch(client -> client.session.isClosing());
    assertThat(larder.run("PING")).isEqualTo("+PONG");
  }

  @Test
  void killingByUserSparesTheOthers() {
    TestClient bystander = larder.connect();
    TestClient client = logIn("");
    assertThat(larder.run("CLIENT KILL USER u")).isEqualTo(":1");
    assertThat(client.session.isClosing()).isTrue();
    assertThat(bystander.session.isClosing()).isFalse();
  }

  @Test
  void losingAChannelEndsItsSubscribers() {
    TestClient keeps = logIn("+@all &a &b*");
    TestClient loses = logIn("");
    keeps.run("SUBSCRIBE a");
    loses.run("PSUBSCRIBE b*");
    larder.run("ACL SETUSER u resetchannels (&a)");
    assertThat(keeps.session.isClosing()).isFalse();
    assertThat(loses.session.isClosing()).isTrue();
  }

  @Test
  void aBlockedCommandIsJudgedAgainWhenItWakes() {
    TestClient client = logIn("+@all ~queue");
    client.block("BLPOP queue 0");
    larder.run("ACL SETUSER u resetkeys");
    larder.run("RPUSH queue job");
    assertThat(client.receive()).hasToString("[-NOPERM No permissions to access a key]");
    assertThat(larder.run("LLEN queue")).isEqualTo(":1");
  }

  @Test
  void aComparisonNeedsTheRightToRead() {
    TestClient client = logIn("+@all %W~k");
    assertThat(client.run("SET k v IFEQ guess").asText()).startsWith("NOPERM");
    assertThat(client.run("DELEX k IFNE guess").asText()).startsWith("NOPERM");
    assertThat(client.run("DELEX k")).hasToString(":0");
  }

  @Test
  void turningTheDefaultUserOffAsksNewSessionsToLogIn() {
    larder.run("ACL SETUSER default off");
    assertThat(larder.connect().run("PING").asText()).startsWith("NOAUTH");
    assertThat(larder.run("PING")).isEqualTo("+PONG");
  }

  @Test
  void theLogGroupsRepeatsWithinAMinuteAndStaysBounded() {
    larder.settings.aclLogLength = 2;
    TestClient client = logIn("+get");
    client.run("PING");
    client.run("GET secret");
    client.run("GET secret");
    larder.advance(60_001);
    client.run("GET secret");
    assertThat(larder.reply("ACL LOG").asList())
        .map(entry -> entry.asList().subList(0, 10).toString().replace("\"", ""))
        .containsExactly(
            "[count, :1, reason, key, context, toplevel, object, secret, username, u]",
            "[count, :2, reason, key, context, toplevel, object, secret, username, u]");
    assertThat(larder.reply("INFO stats").asText())
        .contains("acl_access_denied_cmd:1", "acl_access_denied_key:3");
  }

  @Test
  void passwordsStayOutOfEveryLog() {
    larder.settings.slowLogMicros = 0;
    TestClient monitor = larder.connect();
    monitor.run("MONITOR");
    Stream.of(
            "ACL SETUSER u on >hunter2 +@all",
            "ACL SETUSER u <hunter22",
            "ACL DRYRUN u AUTH hunter2",
            "AUTH hunter2",
            "AUTH u hunter22",
            "HELLO 2 AUTH u hunter2 BOGUS",
            "MULTI",
            "AUTH u hunter2",
            "EXEC")
        .forEach(larder::run);
    assertThat(
            List.of(
                monitor.receive().toString(),
                larder.reply("SLOWLOG GET 99").asList().stream()
                    .map(Object::toString)
                    .collect(Collectors.joining())))
        .allSatisfy(log -> assertThat(log).contains("(redacted)").doesNotContain("hunter2"));
    assertThat(larder.run("ACL LOG")).doesNotContain("hunter2");
  }

  @Test
  void anyUsersLineDefinesThatUser() {
    String[] rules =
        ("on off nopass >a >b reset ~* ~a ~b) %R~a %W~(c resetkeys &* &a resetchannels +@all -@all"
             + " +@read -@slow +get -get +client -client|id +select|0 (+set ~x) () clearselectors")
            .split(" ", -1);
    Users users = larder.engine.access().users();
    var random = new SplittableRandom(1);
    for (int round = 0; round < 2000; round++) {
      larder.settings.allChannelsByDefault = random.nextBoolean();
      larder.run(
          "ACL SETUSER u "
              + random
                  .ints(3, 0, rules.length)
                  .mapToObj(i -> rules[i])
                  .collect(Collectors.joining(" ")));
      User user = users.all().getLast();
      List<String> words = List.of(user.line().split(" "));
      larder.settings.allChannelsByDefault = random.nextBoolean();
      assertThat(users.define(user.name(), words.subList(2, words.size())).line())
          .isEqualTo(user.line());
    }
  }

  private TestClient logIn(String rules) {
    larder.run("ACL SETUSER u on nopass " + rules);
    TestClient client = larder.connect();
    assertThat(client.run("AUTH u any")).hasToString("+OK");
    return client;
  }
}
