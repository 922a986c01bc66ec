package dev.larder.engine.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest {
  @AutoClose private final TestEngine engine = new TestEngine();

  private String eval(String script) {
    return engine.connect().call(List.of("EVAL", script, "0")).toString();
  }

  @Test
  void aScriptEntersTheStreamAsItsEffectsEvenIfItFails() {
    eval(
        "redis.call('set', 'a', 1, 'px', 5) redis.call('get', 'a') redis.call('incr', 'n')"
            + " error('late')");

    assertThat(engine.effects())
        .containsExactly(
            "MULTI", "SELECT 0", "SET a 1 PXAT " + (engine.clock.millis() + 5), "incr n", "EXEC");
  }

  @Test
  void changesToLibrariesEnterTheStream() {
    String source = "#!lua name=a\nredis.register_function('f', function() end)";
    engine.connect().call(List.of("FUNCTION", "LOAD", source));
    engine.run("FUNCTION DELETE none");
    engine.run("FUNCTION DELETE a");
    engine.run("SCRIPT FLUSH");

    assertThat(engine.effects())
        .containsExactly("SELECT 0", "FUNCTION LOAD " + source, "FUNCTION DELETE a");
  }

  @Test
  void librariesAreRestoredAllOrNone() {
    Libraries libraries = engine.engine.scripting().libraries();
    String first = "#!lua name=a\nredis.register_function('f', function() return 1 end)";
    String clashing = first.replace("name=a", "name=b").replace("return 1", "return 2");
    String other = first.replace("name=a", "name=c").replace("'f'", "'g'");
    libraries.restore(List.of(first), Libraries.Policy.APPEND, true);

    assertThatThrownBy(
            () -> libraries.restore(List.of(other, clashing), Libraries.Policy.REPLACE, true))
        .hasMessage("ERR Function f already exists");
    assertThat(libraries.sources()).containsExactly(first);

    libraries.restore(List.of(other, clashing), Libraries.Policy.FLUSH, true);
    assertThat(libraries.sources()).containsExactly(other, clashing);
    assertThat(engine.run("FCALL f 0")).isEqualTo(":2");
  }

  @Test
  void aFullServerRefusesOnlyAFirstWriteThatNeedsRoom() {
    engine.run("SET k v");
    engine.settings.maxMemoryBytes = 1;

    assertThat(eval("return redis.call('get', 'k')")).isEqualTo("\"v\"");
    assertThat(eval("return redis.call('set', 'k', 'w')"))
        .startsWith("-OOM")
        .contains("user_script:1");
    assertThat(eval("#!lua\nreturn 1")).startsWith("-OOM");
    assertThat(eval("#!lua flags=allow-oom\nreturn redis.call('set', 'k', 'w')")).isEqualTo("+OK");
    assertThat(eval("redis.call('del', 'none') return redis.call('set', 'k', 'x')"))
        .isEqualTo("+OK");
  }

  @Test
  void aPauseOfWritesHoldsOnlyScriptsThatMayWrite() {
    engine.run("CLIENT PAUSE 1000 WRITE");

    assertThat(engine.connect().send(List.of("EVAL", "return 1", "0"))).isFalse();
    assertThat(eval("#!lua flags=no-writes\nreturn 1")).isEqualTo(":1");
  }

  @Test
  void evalKeepsTheLatestScriptsAndLoadKeepsAll() {
    String loaded = engine.reply("SCRIPT LOAD 'return -1'").asText();
    TestClient client = engine.connect();
    IntStream.rangeClosed(1, 501).forEach(n -> client.run("EVAL 'return " + n + "' 0"));

    assertThat(engine.run("SCRIPT EXISTS e0e1f9fabfc9d4800c877a703b823ac0578ff8db " + loaded))
        .isEqualTo("*[:0, :1]");
    assertThat(engine.reply("INFO").asText())
        .contains("number_of_cached_scripts:501", "evicted_scripts:1");
  }

  @Test
  void aScriptHasItsCallersPermissions() {
    engine.run("ACL SETUSER bob on nopass +eval +get ~mine");
    TestClient bob = engine.connect();
    bob.run("AUTH bob any");

    assertThat(
            bob.run(
                "EVAL \"return {redis.acl_check_cmd('get', 'mine'), redis.acl_check_cmd('get',"
                    + " 'k')}\" 0"))
        .hasToString("*[:1, $nil]");
    assertThat(bob.run("EVAL \"redis.call('get', 'k')\" 0").toString())
        .startsWith("-ERR ACL failure in script: No permissions to access a key");
    assertThat(engine.run("ACL LOG")).contains("\"context\", \"lua\"", "id=" + bob.session.id);
    assertThat(eval("return redis.call('get', 'k')")).isEqualTo("$nil");
  }

  @Test
  void testsMayLetScriptsCallAFewMoreCommands() {
    engine.run("DEBUG SET-DISABLE-DENY-SCRIPTS 1");

    assertThat(eval("redis.setresp(3) return redis.call('debug', 'protocol', 'bignum').big_number"))
        .startsWith("\"1234567");
    assertThat(eval("return redis.call('script', 'flush')")).contains("not allowed from script");
  }

  @Test
  void aMonitorSeesTheScriptBeforeItsCommands() {
    TestClient monitor = engine.connect();
    monitor.run("MONITOR");
    eval("redis.call('ping')");

    assertThat(monitor.receive())
        .map(Reply::asText)
        .satisfiesExactly(
            first -> assertThat(first).contains("\"EVAL\""),
            second -> assertThat(second).endsWith("[0 lua] \"ping\""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local s = 'x' while true do s = s .. s end",
        "local t = {} for i = 1, 1e9 do t[i] = {} end",
        "return ('x'):rep(1e9)",
        "coroutine.wrap(function() return ('x'):rep(1e9) end)()",
        "local t = {('x'):rep(1e4)} for i = 1, 40 do t = {t, t} end cjson.encode(t)",
        "local t = {('x'):rep(1e4)} for i = 1, 14 do t = {t, t, t, t} end cmsgpack.pack(t)",
        "cjson.decode('[' .. ('[],'):rep(1e5) .. '1]')",
        "redis.call('setrange', 'k', 5e6, 'x') redis.call('get', 'k')",
        "local t = {('x'):rep(1e4)} for i = 1, 40 do t = {t, t} end return t"
      })
  void aHungryScriptFailsAndLeavesNothingBehind(String script) {
    engine.settings.scriptMemoryBytes = 4 << 20;

    assertThat(eval(script)).startsWith("-ERR").contains("memory");
    assertThat(eval("return #('x'):rep(1e6)")).isEqualTo(":1000000");
  }

  @Test
  void garbageDoesNotCountAgainstTheLimit() {
    engine.settings.scriptMemoryBytes = 8 << 20;

    assertThat(eval("local s = ('x'):rep(1e6) for i = 1, 100 do local t = s .. i end return 1"))
        .isEqualTo(":1");
  }

  @Test
  void whatWouldCrashLuaIsAnError() {
    assertThat(eval("struct.unpack('bc0', '\\255b')")).contains("data string too short");
    assertThat(eval("error({})")).startsWith("-ERR unknown error");
    assertThat(eval("return ('a'):rep(3e5):find(('a?'):rep(3e5))")).contains("pattern too complex");
    assertThat(
            eval(
                "local s = string.dump(function() end) return {select(2, load(function() local t ="
                    + " s s = nil return t end))}"))
        .contains("binary chunk");
    assertThat(eval("\033Lua")).contains("binary chunk");
  }
}
