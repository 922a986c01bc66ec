package dev.larder.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserFilesTest {
  @TempDir Path folder;

  @Test
  void savedUsersSurviveARestart() throws IOException {
    write("users.acl", "");
    String before;
    try (var larder = start("aclfile users.acl")) {
      RespClient client = larder.connect();
      client.run("ACL SETUSER ann on >secret ~\\a* (+get %R~b)");
      assertThat(client.run("ACL SAVE")).hasToString("+OK");
      before = client.run("ACL LIST").toString();
    }
    assertThat(folder.resolve("users.acl")).content().doesNotContain("secret");
    try (var larder = start("aclfile users.acl")) {
      assertThat(larder.connect().run("ACL LIST")).hasToString(before);
      assertThat(larder.connect().run("AUTH ann secret")).hasToString("+OK");
    }
  }

  @Test
  void aFileAsAnEditorSavesItReadsAsACleanOne() throws IOException {
    write("users.acl", "\uFEFF# Staff\r\n\r\n  USER\tann  on >voil\u00e0\"  +ping ");
    try (var larder = start("aclfile users.acl")) {
      assertThat(larder.connect().call("AUTH", "ann", "voil\u00c3\u00a0\"")).hasToString("+OK");
    }
  }

  @Test
  void requirepassHoldsUnlessTheFileDefinesTheDefaultUser() throws IOException {
    write("users.acl", "user ann on nopass");
    try (var larder = start("aclfile users.acl\nrequirepass secret")) {
      RespClient client = larder.connect();
      assertThat(client.run("PING").asText()).startsWith("NOAUTH");
      client.run("AUTH secret");
      assertThat(client.run("ACL LOAD")).hasToString("+OK");
      assertThat(larder.connect().run("PING").asText()).startsWith("NOAUTH");
    }
  }

  @Test
  void loadingChangesAllOrNothing() throws IOException {
    write("users.acl", "user ann on nopass +@all\nuser bob on nopass +@all");
    try (var larder = start("aclfile users.acl")) {
      RespClient ann = larder.connect();
      RespClient bob = larder.connect();
      ann.run("AUTH ann any");
      bob.run("AUTH bob any");
      write("users.acl", "user ann on nopass\nuser cy +gte");
      assertThat(ann.run("ACL LOAD").asText()).contains("line 2", "'+gte'");
      assertThat(ann.run("PING")).hasToString("+PONG");
      write("users.acl", "user ann on nopass");
      assertThat(ann.run("ACL LOAD")).hasToString("+OK");
      assertThat(ann.run("PING").asText()).startsWith("NOPERM");
      assertThatThrownBy(() -> bob.run("PING")).isInstanceOf(UncheckedIOException.class);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ann on >hunter2           | should start with user
          user ann on <hunter2      | rule 2: The password you are trying to remove
          user ann >my hunter2      | rule 2: Syntax error
          user ann (+get >hunter2)  | a selector: Syntax error
          user ann (hunter2         | Unmatched parenthesis
          user bob >hunter2         | Duplicate user 'bob'
          """)
  void aBadLineStopsTheStartAndShowsNoPassword(String line, String cause) throws IOException {
    write("users.acl", "user bob\n" + line);
    assertThatThrownBy(() -> start("aclfile users.acl"))
        .hasMessageContainingAll("users.acl, line 2", cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void usersHaveOneHome() {
    assertThatThrownBy(() -> start("aclfile users.acl\nuser ann")).hasMessageContaining("Both");
    assertThatThrownBy(() -> start("aclfile users.acl")).hasMessageContaining("No such file");
  }

  @Test
  void rewritingTouchesOnlyTheUsersThatChanged() throws IOException {
    String before;
    try (var larder = start("user ann on >a\nuser bob on\nuser cy on\n# End")) {
      RespClient client = larder.connect();
      client.run("ACL SETUSER bob off");
      client.run("ACL DELUSER cy");
      client.run("ACL SETUSER dee >d (~x +get)");
      assertThat(client.run("CONFIG REWRITE")).hasToString("+OK");
      before = client.run("ACL LIST").toString();
    }
    assertThat(folder.resolve("redis.conf"))
        .content()
        .contains("user ann on >a\nuser bob off sanitize-payload resetchannels -@all\n# End")
        .doesNotContain("user default");
    try (var larder =
        new TestServer(builder -> builder.configFile(folder.resolve("redis.conf")).port(0))) {
      assertThat(larder.connect().run("ACL LIST")).hasToString(before);
    }
  }

  @Test
  void aChangedUserInAnIncludedFileFailsTheRewrite() throws IOException {
    write("users.conf", "user ann on");
    try (var larder = start("include users.conf")) {
      RespClient client = larder.connect();
      assertThat(client.run("CONFIG REWRITE")).hasToString("+OK");
      client.run("ACL DELUSER ann");
      assertThat(client.run("CONFIG REWRITE").asText()).contains("users.conf, line 1");
    }
  }

  private TestServer start(String lines) throws IOException {
    Path file = write("redis.conf", "dir " + folder + "\n" + lines + "\n");
    return new TestServer(builder -> builder.configFile(file));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
