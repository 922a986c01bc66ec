package dev.larder.engine.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.settings.Access;
import dev.larder.engine.settings.EngineSettings;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DebugTest {
  private final TestEngine larder = new TestEngine();

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void noSubcommandRunsUnlessAllowed() {
    larder.settings.debugAccess = new EngineSettings().debugAccess;
    assertThat(larder.engine.commands().named("debug").orElseThrow().subcommands())
        .allMatch(
            command -> command.is(CommandFlag.PROTECTED) || command.name().equals("debug|help"));
    assertThat(larder.run("DEBUG POPULATE 1")).startsWith("-ERR DEBUG command not allowed");
    larder.settings.debugAccess = Access.LOCAL;
    assertThat(larder.run("DEBUG STRINGMATCH-LEN")).endsWith("test passed");
    assertThat(Access.LOCAL.allows(false)).isFalse();
  }

  @Test
  void activeExpiryCanBeSwitchedOff() {
    larder.run("DEBUG SET-ACTIVE-EXPIRE 0");
    larder.run("SET a 1 PX 1");
    larder.advance(1000);
    larder.settle();
    assertThat(larder.run("DBSIZE")).isEqualTo(":1");
    larder.run("DEBUG SET-ACTIVE-EXPIRE 1");
    larder.settle();
    assertThat(larder.run("DBSIZE")).isEqualTo(":0");
  }

  @Test
  void theDigestFollowsTheDataAndNotItsHistory() {
    assertThat(digest("SADD s x y; SET a 1")).isEqualTo(digest("INCR a; SADD s y z x; SREM s z"));
    assertThat(
            Stream.of(
                    "SET a 1",
                    "SET a 2",
                    "SET b 1",
                    "SET a 1 EX 9",
                    "SADD a 1",
                    "SET a 1; MOVE a 1")
                .map(this::digest))
        .doesNotHaveDuplicates();
    digest("SET a 1; SET b 1");
    assertThat(larder.run("DEBUG DIGEST-VALUE a")).isEqualTo(larder.run("DEBUG DIGEST-VALUE b"));
  }

  private String digest(String script) {
    larder.run("FLUSHALL");
    Stream.of(script.split("; ")).forEach(larder::run);
    return larder.run("DEBUG DIGEST");
  }
}
