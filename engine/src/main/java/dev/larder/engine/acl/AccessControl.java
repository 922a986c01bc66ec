package dev.larder.engine.acl;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.settings.EngineSettings;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Logs sessions in, and holds them to their users' permissions. Its gate is in force only while
/// some user is restricted.
public final class AccessControl implements Gate {
  private final EngineSettings settings;
  private final Sessions sessions;
  private final Gates gates;
  private final BiFunction<Session, Long, String> clientLine;
  private final BiFunction<Session, ChannelArg.Kind, List<String>> subscriptions;
  private final Users users;
  private final RefusalLog log;
  private final AclCommands commands;

  /// The session whose command is changing users.
  private @Nullable Session administrator;

  /// @param clientLine describes a session at a time, as `CLIENT LIST` does
  /// @param subscriptions names what a session has subscribed to
  public AccessControl(
      CommandTable table,
      EngineSettings settings,
      Sessions sessions,
      Gates gates,
      BiFunction<Session, Long, String> clientLine,
      BiFunction<Session, ChannelArg.Kind, List<String>> subscriptions) {
    this.settings = settings;
    this.sessions = sessions;
    this.gates = gates;
    this.clientLine = clientLine;
    this.subscriptions = subscriptions;
    users = new Users(table, settings, this::usersChanged);
    log = new RefusalLog(settings);
    commands = new AclCommands(this, table, log);
    usersChanged();
  }

  public Users users() {
    return users;
  }

  public List<Command> commands() {
    return commands.all();
  }

  public void addTo(Info info) {
    info.add(InfoSection.STATS, log::putTotals);
  }

  public void clearLog() {
    log.clear();
  }

  public void resetStatistics() {
    log.resetTotals();
  }

  public boolean defaultUserHasPassword() {
    return !users.defaultUser().passwords().anyWillDo();
  }

  /// Whether `requirepass` is set and a definition of the default user has done away with it.
  public boolean isPasswordIgnored() {
    return !settings.password.isEmpty() && !settings.loginRequired;
  }

  /// Makes the call's session a user's, or throws the error that refuses it.
  public void logIn(Call call, String name, String password) {
    // Digested first, so that the time taken does not tell whether the user exists.
    String digest = Passwords.digest(password);
    User user = users.find(name);
    if (user == null || !user.passwords().accept(digest) || !user.isEnabled()) {
      String shown = name.substring(0, Math.min(name.length(), RefusalLog.MOST_NAME_BYTES));
      record(call, Refusal.Reason.AUTH, call.word(0).text(), shown);
      throw new CommandException(
          "WRONGPASS", "invalid username-password pair or user is disabled.");
    }
    call.session().authenticate(user.name());
  }

  /// Runs a command's change to the users. If that ends its own session, it still gets its reply.
  public void administer(Call call, Runnable change) {
    administrator = call.session();
    try {
      change.run();
    } finally {
      administrator = null;
    }
  }

  /// Whether a call may read keys that its words do not name, as `SORT` does for `BY` and `GET`.
  public boolean mayReadAnyKey(Call call) {
    return call.session().replaying
        || userOf(call.session()).selectors().stream()
            .anyMatch(
                selector ->
                    selector.keys().allowsReadingEverything()
                        && selector.check(call, 0, call.command()) == null);
  }

  public ReadableKeys readableBy(Session session) {
    return new ReadableKeys(userOf(session));
  }

  /// Whether a call would be let through. Nothing is logged.
  public boolean permits(Call call) {
    return refusalOf(call) == null;
  }

  @Override
  public Stage stage() {
    return Stage.PERMISSIONS;
  }

  @Override
  public void check(Call call, Traits traits) {
    Session session = call.session();
    Command command = call.command();
    Refusal refusal = refusalOf(call);
    if (refusal == null) {
      return;
    }
    String object =
        refusal.reason() == Refusal.Reason.COMMAND
            ? command.name()
            : call.word(refusal.word()).text(RefusalLog.MOST_NAME_BYTES);
    record(call, refusal.reason(), object, session.user);
    if (session.caller != null) {
      throw new CommandException("ACL failure in script: " + refusal.brief(session.user, command));
    }
    if (call.isNested()) {
      throw new CommandException(
          "NOPERM",
          "ACLs rules changed between the moment the transaction was accumulated and the EXEC call."
              + " This command is no longer allowed for the following reason: no permission to "
              + refusal.reason().act);
    }
    throw new CommandException("NOPERM", refusal.brief(session.user, command));
  }

  private @Nullable Refusal refusalOf(Call call) {
    return call.session().replaying ? null : userOf(call.session()).check(call, 0, call.command());
  }

  /// A transaction can go on after it has deleted its own user.
  private User userOf(Session session) {
    User user = users.find(session.user);
    return user != null ? user : users.define(session.user, List.of());
  }

  private void record(Call call, Refusal.Reason reason, String object, String user) {
    Session session = call.session();
    String context =
        session.caller != null ? "lua" : session.queueing || call.isNested() ? "multi" : "toplevel";
    log.add(
        new RefusalLog.Incident(reason, context, object, user),
        clientLine.apply(session.client(), call.now()).strip(),
        call.now());
  }

  private void usersChanged() {
    settings.loginRequired = defaultUserHasPassword() || !users.defaultUser().isEnabled();
    gates.set(this, users.all().stream().anyMatch(User::isRestricted));
    for (Session session : List.copyOf(sessions.all())) {
      if (session.isClosing() || mayStay(session)) {
        continue;
      }
      if (session.equals(administrator)) {
        session.closeAfterReply();
      } else {
        session.kill();
      }
    }
  }

  private boolean mayStay(Session session) {
    User user = users.find(session.user);
    return user != null
        && Stream.of(ChannelArg.Kind.values())
            .allMatch(
                kind ->
                    subscriptions.apply(session, kind).stream()
                        .allMatch(name -> user.mayUseChannel(kind, name)));
  }
}
