package dev.larder.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Closing the engine replays its effects on one that has no renames.
class RenamesTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @Test
  void aCommandHasOnlyItsLastName() {
    larder.engine.commands().rename("SET", "first");
    larder.engine.commands().rename("FIRST", "put");
    larder.engine.commands().rename("append", "set");

    assertThat(larder.run("first k v")).startsWith("-ERR unknown command");
    assertThat(larder.run("PUT k v")).isEqualTo("+OK");
    assertThat(larder.run("SET k w")).isEqualTo(":2");
    assertThat(larder.run("EVAL \"return redis.call('set', 'k', 'x')\" 0")).isEqualTo(":3");
  }

  @Test
  void aHiddenCommandIsKnownOnlyToRulesAndToReplays() {
    larder.engine.commands().rename("flushall", "");

    assertThat(larder.run("FLUSHALL")).startsWith("-ERR unknown command");
    assertThat(larder.run("EVAL \"return redis.call('flushall')\" 0")).contains("Unknown Redis");
    assertThat(larder.run("COMMAND LIST FILTERBY PATTERN flush*")).isEqualTo("*[\"flushdb\"]");
    assertThat(larder.run("COMMAND INFO flushall")).isEqualTo("*[$nil]");
    assertThat(larder.run("ACL SETUSER ann -flushall")).isEqualTo("+OK");

    TestClient log = larder.connect();
    log.session.replaying = true;
    assertThat(log.run("FLUSHALL")).hasToString("+OK");
  }
}
