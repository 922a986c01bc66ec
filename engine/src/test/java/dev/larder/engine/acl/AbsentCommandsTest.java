package dev.larder.engine.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AbsentCommandsTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @Test
  void rulesAboutThemAreKeptAndAllowNothing() {
    String rules = "+@json +ft.search +cluster|links -module|load +vadd";
    assertThat(larder.run("ACL SETUSER ann on nopass ~* " + rules)).isEqualTo("+OK");
    assertThat(larder.run("ACL LIST")).contains("-@all " + rules);

    TestClient ann = larder.connect();
    ann.run("AUTH ann any");
    assertThat(ann.run("GET k").asText()).startsWith("NOPERM");
  }

  @Test
  void aMisspelledRuleIsStillAnError() {
    assertThat(larder.run("ACL SETUSER ann -flushal")).contains("Unknown command");
    assertThat(larder.run("ACL SETUSER ann \"-json.get +@all\"")).contains("Unknown command");
  }
}
