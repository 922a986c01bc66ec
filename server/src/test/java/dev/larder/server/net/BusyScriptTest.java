package dev.larder.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BusyScriptTest {
  private static final String LOOP = "while true do end";

  private static TestServer start(int loops) {
    return new TestServer(
        builder -> builder.set("io-threads", "" + loops).set("busy-reply-threshold", "5"));
  }

  private static void startScript(RespClient client, String script) {
    client.send(List.of("EVAL", script, "0"));
    client.flush();
  }

  private static void awaitBusy(RespClient client) {
    while (!client.run("PING").toString().startsWith("-BUSY")) {
      Thread.onSpinWait();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void everyClientIsAnsweredAndAnyCanKill(int loops) {
    try (var server = start(loops)) {
      RespClient caller = server.connect();
      List<RespClient> others = Stream.generate(server::connect).limit(3).toList();
      for (RespClient killer : others) {
        caller.sendRaw("ECHO before\r\nEVAL '" + LOOP + "' 0\r\nECHO after\r\n");
        caller.flush();
        others.forEach(BusyScriptTest::awaitBusy);
        awaitBusy(server.connect());
        caller.sendRaw("ECHO " + "x".repeat(10_000) + "\r\n");
        caller.flush();

        assertThat(killer.run("FUNCTION KILL").toString()).startsWith("-BUSY");
        assertThat(killer.run("SCRIPT KILL")).hasToString("+OK");

        assertThat(caller.receive().asText()).isEqualTo("before");
        assertThat(caller.receive().toString()).startsWith("-ERR Script killed by user");
        assertThat(caller.receive().asText()).isEqualTo("after");
        assertThat(caller.receive().asText()).hasSize(10_000);
        assertThat(killer.run("PING")).hasToString("+PONG");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScriptAmongBulkInputCanBeKilled(boolean inTransaction) {
    try (var server = start(1)) {
      RespClient caller = server.connect();
      RespClient killer = server.connect();
      String value = "v".repeat(300_000);
      caller.send(List.of("SET", "before", value));
      if (inTransaction) {
        caller.send(List.of("MULTI"));
      }
      caller.send(List.of("EVAL", LOOP, "1", "before", value));
      caller.send(List.of(inTransaction ? "EXEC" : "PING"));
      caller.send(List.of("APPEND", "before", "!"));
      caller.flush();
      awaitBusy(killer);

      assertThat(killer.run("SCRIPT KILL")).hasToString("+OK");
      List<String> replies =
          Stream.generate(caller::receive)
              .limit(inTransaction ? 5 : 4)
              .map(Object::toString)
              .toList();
      assertThat(replies)
          .startsWith("+OK")
          .endsWith(":300001")
          .anyMatch(reply -> reply.contains("Script killed"));
    }
  }

  @Test
  void requestsThatShareTheScriptsBatchAreAnsweredOnce() {
    try (var server = start(1)) {
      RespClient caller = server.connect();
      RespClient other = server.connect();
      RespClient slow = server.connect();
      Stream.of(caller, other, slow).forEach(client -> client.run("PING"));
      // One long call with no check in it holds the loop, while the others' requests gather.
      startScript(slow, "return #('x'):rep(3e7)");
      startScript(caller, LOOP);
      other.sendRaw("INCR n\r\n".repeat(100));
      other.flush();

      long counted =
          Stream.generate(other::receive)
              .limit(100)
              .filter(reply -> reply.toString().startsWith(":"))
              .count();
      awaitBusy(other);
      other.run("SCRIPT KILL");
      caller.receive();

      assertThat(other.run("INCR n")).hasToString(":" + (counted + 1));
    }
  }

  @Test
  void noTrickOutlivesAKill() {
    try (var server = start(1)) {
      RespClient caller = server.connect();
      RespClient killer = server.connect();
      for (String script :
          List.of(
              "while true do pcall(function() while true do end end) end",
              "while true do xpcall(function() redis.call('nope') end, function() while true do end"
                  + " end) end",
              "while true do coroutine.resume(coroutine.create(function() while true do end end))"
                  + " end",
              "local function f(n) for i = 1, n > 0 and 9 or 0 do coroutine.wrap(f)(n - 1) end end"
                  + " f(50)",
              "coroutine.wrap(function() coroutine.resume(coroutine.create(function() while true do"
                  + " end end)) redis.call('set', 'k', 1) end)()")) {
        startScript(caller, script);
        awaitBusy(killer);
        killer.run("SCRIPT KILL");

        assertThat(caller.receive().toString()).as(script).startsWith("-ERR Script killed by user");
      }
      assertThat(caller.run("EXISTS k")).hasToString(":0");
    }
  }

  @Test
  void aFunctionShowsInItsStatisticsAndOutlivesItsCaller() {
    try (var server = start(1)) {
      RespClient caller = server.connect();
      RespClient other = server.connect();
      caller.call(
          "FUNCTION",
          "LOAD",
          "#!lua name=a\nredis.register_function('f', function() " + LOOP + " end)");
      caller.send(List.of("FCALL", "f", "0", "argument"));
      caller.flush();
      awaitBusy(other);
      caller.close();

      assertThat(other.run("FUNCTION STATS").toString()).contains("argument");
      assertThat(other.run("FUNCTION KILL")).hasToString("+OK");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void onlyShutdownEndsAScriptThatHasWritten(int loops) {
    try (var server = start(loops)) {
      RespClient other = server.connect();
      startScript(server.connect(), "redis.call('set', 'k', 1) " + LOOP);
      awaitBusy(other);

      assertThat(other.run("SCRIPT KILL").toString()).startsWith("-UNKILLABLE");
      assertThat(other.run("SHUTDOWN").toString()).startsWith("-BUSY");
      other.send(List.of("SHUTDOWN", "NOSAVE"));
      other.flush();
      assertThat(server.server.awaitClose()).isTrue();
    }
  }

  @Test
  void theDeepestNestingFitsALoopsStack() {
    try (var server = new TestServer()) {
      RespClient client = server.connect();

      assertThat(
              client
                  .call(
                      "EVAL", "local function f() return (('a'):gsub('.', f)) end return f()", "0")
                  .toString())
          .contains("stack overflow");
      assertThat(client.call("EVAL", "local t = {} t[1] = t return t", "0").toString())
          .contains("stack limit");
      assertThat(client.call("FUNCTION", "LOAD", "#!lua name=a\n" + LOOP).toString())
          .contains("timeout");
    }
  }
}
