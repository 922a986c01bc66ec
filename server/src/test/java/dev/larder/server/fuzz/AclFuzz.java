package dev.larder.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.acl.RuleException;
import dev.larder.engine.acl.User;
import dev.larder.engine.acl.Users;
import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.engine.fuzz.FuzzedEngine;
import dev.larder.resp.Words;
import dev.larder.server.security.UserFiles;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/// Read as an `aclfile`, and as quoted words of `ACL SETUSER`. Users that either gives must load
/// again from their saved lines.
final class AclFuzz implements FuzzTarget {
  private final FuzzedEngine larder = new FuzzedEngine();
  private final Users users = larder.engine.access().users();
  private final Path file;
  private final UserFiles files;

  AclFuzz(Path folder) {
    file = folder.resolve("users.acl");
    var settings = new ServerSettings();
    settings.aclFile = file.toString();
    files = new UserFiles(larder.engine.access(), settings, System.getLogger("fuzz"));
  }

  @Override
  public List<String> seeds() {
    return List.of(
        "user ann on >secret <secret nopass ~a* %R~b %W~b &c* +@read -client|kill +select|0",
        "user bob reset (+get ~x resetchannels) (%RW~y allchannels) clearselectors (allkeys)",
        "# A comment\r\nuser default off +@json -@all\nuser cy #" + "ab".repeat(32));
  }

  @Override
  public boolean accepts(String input) throws IOException {
    List<String> words = Words.split(input).orElse(List.of());
    if (words.size() >= 2 && define(words.get(1), words.subList(2, words.size()))) {
      requireSameAfterSaving();
    }
    try {
      load(input);
    } catch (IOException e) {
      assertThat(e).hasMessageStartingWith(file.toString());
      return false;
    }
    requireSameAfterSaving();
    return true;
  }

  @Override
  public void close() {
    larder.close();
  }

  private boolean define(String name, List<String> rules) {
    try {
      users.replaceAll(List.of(users.define(name, rules)));
      return true;
    } catch (RuleException e) {
      return false;
    }
  }

  private void requireSameAfterSaving() throws IOException {
    String saved = lines();
    load(saved);
    assertThat(lines()).isEqualTo(saved);
  }

  private String lines() {
    return users.all().stream().map(User::line).collect(Collectors.joining("\n"));
  }

  private void load(String text) throws IOException {
    Files.writeString(file, text, ISO_8859_1);
    files.loadAtStart();
  }
}
