package dev.larder.engine.acl;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.settings.EngineSettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Every user. There is always one named `default`, which new sessions start as.
public final class Users {
  private final CommandTable commands;
  private final EngineSettings settings;
  private final Runnable onChange;
  private final Map<String, User> byName = new HashMap<>();
  private String appliedPassword;

  Users(CommandTable commands, EngineSettings settings, Runnable onChange) {
    this.commands = commands;
    this.settings = settings;
    this.onChange = onChange;
    appliedPassword = settings.password;
    byName.put(Session.DEFAULT_USER, impliedDefault());
  }

  /// Makes a user from nothing but these rules, and does not add it.
  ///
  /// @throws RuleException if the name or a rule is bad
  public User define(String name, List<String> rules) {
    return new User(name, () -> Selector.blank(commands, settings.allChannelsByDefault))
        .with(rules);
  }

  /// The default user where nothing defines it: it may do anything, once it has given
  /// `requirepass`.
  public User impliedDefault() {
    return define(Session.DEFAULT_USER, List.of("on", passwordRule(), "~*", "&*", "+@all"));
  }

  /// In the order of their names.
  public List<User> all() {
    return byName.values().stream().sorted(Comparator.comparing(User::name)).toList();
  }

  public boolean contains(String name) {
    return byName.containsKey(name);
  }

  /// Makes these the only users, with the [implied default][#impliedDefault] unless they have one.
  public void replaceAll(Collection<User> users) {
    byName.clear();
    byName.put(Session.DEFAULT_USER, impliedDefault());
    users.forEach(user -> byName.put(user.name(), user));
    onChange.run();
  }

  /// A new `requirepass` replaces the default user's passwords.
  public void settingsChanged() {
    if (!settings.password.equals(appliedPassword)) {
      appliedPassword = settings.password;
      set(Session.DEFAULT_USER, List.of("resetpass", passwordRule()));
    }
  }

  @Nullable User find(String name) {
    return byName.get(name);
  }

  User defaultUser() {
    return requireNonNull(find(Session.DEFAULT_USER));
  }

  void set(String name, List<String> rules) {
    User old = find(name);
    byName.put(name, old == null ? define(name, rules) : old.with(rules));
    onChange.run();
  }

  /// Returns how many of them there were.
  int remove(List<String> names) {
    int before = byName.size();
    names.forEach(byName::remove);
    onChange.run();
    return before - byName.size();
  }

  private String passwordRule() {
    return settings.password.isEmpty() ? "nopass" : ">" + settings.password;
  }
}
