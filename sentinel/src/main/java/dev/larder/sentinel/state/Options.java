package dev.larder.sentinel.state;

import static java.util.Objects.requireNonNull;

import dev.larder.server.config.SettingType;
import dev.larder.server.config.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/// A shard's settings, as `sentinel.conf` and `SENTINEL SET` name them.
public record Options(Map<String, String> given) {
  public static final Options NONE = new Options(Map.of());
  public static final String QUORUM = "quorum";
  public static final String DOWN_AFTER = "down-after-milliseconds";
  public static final String FAILOVER_TIMEOUT = "failover-timeout";
  public static final String PARALLEL_SYNCS = "parallel-syncs";
  public static final String USER = "auth-user";
  public static final String PASSWORD = "auth-pass";
  private static final String RENAME = "rename-command";

  /// The last has no effect, since a primary that restarts is always replaced or confirmed at once.
  private static final Map<String, SettingType<?>> TYPES =
      Map.of(
          QUORUM,
          Types.POSITIVE,
          DOWN_AFTER,
          Types.POSITIVE,
          FAILOVER_TIMEOUT,
          Types.POSITIVE,
          PARALLEL_SYNCS,
          Types.POSITIVE,
          USER,
          Types.TEXT,
          PASSWORD,
          Types.TEXT,
          RENAME,
          Types.TEXT,
          "master-reboot-down-after-period",
          Types.NATURAL);

  public static Set<String> names() {
    return TYPES.keySet();
  }

  /// The number of words that follow an option's name.
  public static int wordsOf(String name) {
    return name.equals(RENAME) ? 2 : 1;
  }

  /// Throws a [SettingException] if the option cannot take these words.
  public Options with(String name, List<String> words) {
    var _ = requireNonNull(TYPES.get(name)).parse(words.getLast());
    var changed = new TreeMap<>(given);
    changed.put(name.equals(RENAME) ? renameKey(words.getFirst()) : name, words.getLast());
    return new Options(changed);
  }

  /// Takes over what differs between two readings of a file.
  public Options withEdits(Options before, Options after) {
    var changed = new TreeMap<>(given);
    changed
        .keySet()
        .removeIf(name -> before.given.containsKey(name) && !after.given.containsKey(name));
    after.given.forEach(
        (name, value) -> {
          if (!value.equals(before.given.get(name))) {
            changed.put(name, value);
          }
        });
    return new Options(changed);
  }

  public int quorum() {
    return number(QUORUM, 1);
  }

  public int downAfterMillis() {
    return number(DOWN_AFTER, 30_000);
  }

  public int failoverTimeoutMillis() {
    return number(FAILOVER_TIMEOUT, 180_000);
  }

  public int parallelSyncs() {
    return number(PARALLEL_SYNCS, 1);
  }

  /// Short enough to have run out by the time that its holder counts as down.
  public long leaseMillis() {
    return Math.max(1, downAfterMillis() * 4L / 5);
  }

  public long millisBetweenChecks() {
    return Math.clamp(downAfterMillis() / 10, 5, 1000);
  }

  /// The words after `AUTH`, or none.
  public List<String> credentials() {
    String user = given.getOrDefault(USER, "");
    String password = given.getOrDefault(PASSWORD, "");
    return password.isEmpty()
        ? List.of()
        : user.isEmpty() ? List.of(password) : List.of(user, password);
  }

  /// A command's name on the shard's servers.
  public String renamed(String command) {
    return given.getOrDefault(renameKey(command), command);
  }

  private static String renameKey(String command) {
    return RENAME + " " + command.toUpperCase(Locale.ROOT);
  }

  private int number(String name, int usual) {
    String text = given.get(name);
    return text == null ? usual : Integer.parseInt(text);
  }
}
