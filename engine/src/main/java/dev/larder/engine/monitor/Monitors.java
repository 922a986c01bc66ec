package dev.larder.engine.monitor;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.CommandFlag.WRITE;

import dev.larder.engine.client.Link;
import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.resp.Words;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// The sessions that have sent `MONITOR`. Their gate is in force while there are any.
public final class Monitors implements Gate {
  /// A line is built on the Java heap, which is small, and quoting can make it four times as long.
  private static final int MOST_LINE_BYTES = 1 << 20;

  private final List<Session> watching = new ArrayList<>();
  private final PerSession<Session> membership;
  private final Gates gates;
  private final InstantSource clock;

  private boolean watched;

  public Monitors(Sessions sessions, Gates gates, InstantSource clock) {
    this.gates = gates;
    this.clock = clock;
    membership =
        sessions.perSession(
            session -> {
              session.monitoring = false;
              watching.remove(session);
              update();
            });
  }

  public List<Command> commands() {
    return List.of(
        Command.named("MONITOR")
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .since("1.0.0")
            .complexity("O(1)")
            .summary(
                "Sends this connection a line for each command that runs, but for administrative"
                    + " ones, until RESET.")
            .handler(this::monitor));
  }

  public boolean isWatched() {
    return watched;
  }

  /// Shows a call. It comes after the handler, which says what to [redact][Call#redact].
  public void show(Call call) {
    if (call.command().is(ADMIN)) {
      return;
    }
    String line = line(call);
    for (Session monitor : watching) {
      boolean insideOwnReply =
          monitor.isAnswering() && (call.isNested() || !call.session().equals(monitor));
      if (!insideOwnReply && !monitor.isClosing()) {
        monitor.replies.simple(line);
        monitor.link.wake();
      }
    }
  }

  @Override
  public Stage stage() {
    return Stage.SUBSCRIPTION;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (call.session().monitoring && (traits.any(WRITE) || traits.any(READ_ONLY))) {
      throw new CommandException("Replica can't interact with the keyspace");
    }
  }

  private void monitor(Call call) {
    if (call.isNested()) {
      throw new CommandException("MONITOR isn't allowed for DENY BLOCKING client");
    }
    membership.getOrCreate(
        call.session(),
        session -> {
          session.monitoring = true;
          watching.add(session);
          update();
          return session;
        });
    call.reply().ok();
  }

  private void update() {
    watched = !watching.isEmpty();
    gates.set(this, watched);
  }

  private String line(Call call) {
    Instant now = clock.instant();
    var line =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%d.%06d [%d %s]",
                now.getEpochSecond(),
                now.getNano() / 1000,
                call.session().database,
                call.session().caller == null ? origin(call.session().link) : "lua"));
    int shown = 0;
    for (; shown < call.wordCount() && line.length() < MOST_LINE_BYTES; shown++) {
      line.append(' ').append(Words.quote(call.shownWord(shown, MOST_LINE_BYTES)));
    }
    if (shown < call.wordCount()) {
      line.append(" \"... (").append(call.wordCount() - shown).append(" more arguments)\"");
    }
    return line.toString();
  }

  private static String origin(Link link) {
    return link.isUnixSocket()
        ? "unix:" + link.remoteAddress().replaceFirst(":0$", "")
        : link.remoteAddress();
  }
}
