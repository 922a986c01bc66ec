package dev.larder.server.security;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.acl.AclCommands;
import dev.larder.engine.acl.RuleException;
import dev.larder.engine.acl.User;
import dev.larder.engine.acl.Users;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.ConfigFile;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.TextFiles;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Keeps users in the `aclfile`, or else in the `user` lines of the configuration.
public final class UserFiles {
  private final AccessControl access;
  private final Users users;
  private final ServerSettings settings;
  private final System.Logger log;

  public UserFiles(AccessControl access, ServerSettings settings, System.Logger log) {
    this.access = access;
    this.settings = settings;
    this.log = log;
    users = access.users();
  }

  public List<Command> commands() {
    return List.of(
        AclCommands.subcommand("LOAD", "O(rules + clients)")
            .flags(ADMIN)
            .summary("Replaces all users with those of the ACL file, unless it has an error.")
            .handler(this::load),
        AclCommands.subcommand("SAVE", "O(rules)")
            .flags(ADMIN)
            .summary("Writes all users to the ACL file.")
            .handler(this::save));
  }

  /// Call once every command that a rule may name is declared.
  public void loadAtStart() throws IOException {
    boolean hasFile = !settings.aclFile.isEmpty();
    if (hasFile && !settings.userLines.isEmpty()) {
      throw new IOException(
          "Both aclfile and user lines are given. Keep the users in one of the two.");
    }
    users.replaceAll(hasFile ? readFile() : readUserLines());
    if (access.isPasswordIgnored()) {
      log.log(
          Level.WARNING,
          "requirepass has no effect, since the default user is defined with nopass");
    }
  }

  /// The `user` lines that give the present users. Those of `written` that still do are kept.
  public List<List<String>> userLines(List<List<String>> written) {
    if (!settings.aclFile.isEmpty()) {
      return List.of();
    }
    var lines = new ArrayList<List<String>>();
    for (User user : users.all()) {
      Optional<List<String>> own =
          written.stream().filter(words -> words.indexOf(user.name()) == 0).findFirst();
      if (own.isPresent() && defines(own.get(), user)) {
        lines.add(own.get());
      } else if (own.isPresent() || !user.line().equals(users.impliedDefault().line())) {
        lines.add(Stream.of(user.line().split(" ")).skip(1).toList());
      }
    }
    return lines;
  }

  private boolean defines(List<String> words, User user) {
    try {
      return define(words).line().equals(user.line());
    } catch (RuleException e) {
      return false;
    }
  }

  private void load(Call call) {
    requireFile();
    try {
      Collection<User> loaded = readFile();
      access.administer(call, () -> users.replaceAll(loaded));
    } catch (IOException e) {
      throw new CommandException(ByteText.encode(e.getMessage() + " No user was changed."));
    }
    call.reply().ok();
  }

  private void save(Call call) {
    requireFile();
    try {
      TextFiles.replace(
          file(),
          users.all().stream().map(user -> user.line() + "\n").collect(Collectors.joining()));
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot save users to " + file() + ": " + FileErrors.reason(e));
      throw new CommandException(
          "There was an error trying to save the ACLs. Please check the server logs for more"
              + " information");
    }
    call.reply().ok();
  }

  private void requireFile() {
    if (settings.aclFile.isEmpty()) {
      throw new CommandException(
          "This Redis instance is not configured to use an ACL file. Set aclfile, or keep users in"
              + " the configuration file with CONFIG REWRITE.");
    }
  }

  private Path file() {
    return settings.dir.resolve(settings.aclFile);
  }

  private Collection<User> readUserLines() throws IOException {
    var found = new LinkedHashMap<String, User>();
    for (List<String> words : settings.userLines) {
      add(words, found, "The line of user " + ByteText.decode(words.getFirst()));
    }
    return found.values();
  }

  /// Unlike redis.conf, the file has no quoting: a quote is a part of its password or pattern.
  private Collection<User> readFile() throws IOException {
    String text;
    try {
      text = ConfigFile.withoutMark(Files.readString(file(), ISO_8859_1));
    } catch (IOException e) {
      throw new IOException(
          "Cannot read the aclfile " + file() + ": " + FileErrors.reason(e) + ".", e);
    }
    if (text.indexOf('\0') >= 0) {
      throw new IOException(file() + " is not plain text. Save it as UTF-8.");
    }
    var found = new LinkedHashMap<String, User>();
    List<String> lines = text.lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      List<String> words =
          Stream.of(lines.get(number - 1).split("\\s+")).filter(word -> !word.isEmpty()).toList();
      if (words.isEmpty() || words.getFirst().startsWith("#")) {
        continue;
      }
      String place = file() + ", line " + number;
      if (words.size() < 2 || !words.getFirst().equalsIgnoreCase("user")) {
        throw new IOException(
            place + ": it should start with user keyword followed by the username.");
      }
      add(words.subList(1, words.size()), found, place);
    }
    return found.values();
  }

  private void add(List<String> words, Map<String, User> found, String place) throws IOException {
    try {
      User user = define(words);
      if (found.put(user.name(), user) != null) {
        throw new IOException(
            place + ": Duplicate user '" + ByteText.decode(user.name()) + "'. Give each one line.");
      }
    } catch (RuleException e) {
      throw new IOException(place + ": " + ByteText.decode(explain(e, words)));
    }
  }

  private User define(List<String> words) {
    return users.define(words.getFirst(), words.subList(1, words.size()));
  }

  /// It goes to the log, so it quotes no word that could be a password, or a piece of one.
  private static String explain(RuleException problem, List<String> words) {
    String rule = problem.rule();
    if (rule.isEmpty()) {
      return problem.reason().replaceFirst(" starting at .*", "") + ".";
    }
    int index = words.indexOf(rule);
    String shown =
        rule.matches("[-+]@?[\\w.|-]+")
            ? "'" + rule + "'"
            : index > 0 ? "rule " + index : "a selector";
    return "Error in " + shown + ": " + problem.reason() + ".";
  }
}
