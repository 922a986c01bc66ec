package dev.larder.server.supervision;

import dev.larder.engine.Engine;
import dev.larder.engine.info.InfoSection;
import dev.larder.server.replication.Replication;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.settings.Settings;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.function.Consumer;

/// Lets sentinels supervise a running server. Until one does, no request pays for it.
public final class Supervisable {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long LAPSED_REVIEW_MILLIS = 5;

  private final Engine engine;
  private final Settings settings;
  private final Replication replication;
  private final System.Logger log;
  private final long startedAt = System.nanoTime();
  private final LeaseGuard guard;
  private final Supervision supervision;
  private final Marker marker;

  /// Upkeep comes after every turn, and the lease needs far less of it.
  private long reviewAt;

  public Supervisable(
      Engine engine, Settings settings, Replication replication, System.Logger log) {
    this.engine = engine;
    this.settings = settings;
    this.replication = replication;
    this.log = log;
    guard = new LeaseGuard(engine, this::now);
    marker = new Marker(log);
    String runId = engine.info().read(InfoSection.SERVER).text("run_id");
    supervision =
        new Supervision(
            runId,
            new LiveReplicator(engine, settings.server().replication, replication),
            this::now);
    engine.commands().add("server", new SuperviseCommands(this::change).all());
    engine
        .info()
        .add(
            InfoSection.REPLICATION,
            fields -> fields.put(Status.FIELD, supervision.status().spelled()));
    engine.addChore(this::keepUp);
    replication.onRoleChange(() -> change(Supervision::roleChanged));
  }

  /// Looks in `dir` for the mark of earlier sentinels, and leaves later ones there. Call it once
  /// the port is known, and before any write.
  public void useFolder() {
    ServerSettings server = settings.server();
    Optional<String> history =
        marker.keepIn(server.dir, server.port == 0 ? server.tls.port : server.port);
    if (history.isPresent()) {
      change(restarted -> restarted.awaitSentinels(history.get()));
      if (replication.isPrimary()) {
        log.log(
            Level.WARNING,
            "Taking no writes until the sentinels confirm this server. If it has none now, send it"
                + " SUPERVISE RELEASE");
      }
    }
  }

  private long now() {
    return (System.nanoTime() - startedAt) / NANOS_PER_MILLI;
  }

  private void change(Consumer<Supervision> action) {
    action.accept(supervision);
    reviewAt = 0;
    marker.set(Optional.of(supervision.history()).filter(_ -> supervision.duty() != Duty.NONE));
    guard.update(supervision);
  }

  private long keepUp() {
    if (supervision.duty() != Duty.LEADING || engine.gates().isBusy()) {
      return Long.MAX_VALUE;
    }
    long now = now();
    if (now < reviewAt) {
      return reviewAt - now;
    }
    long pause = supervision.review();
    guard.update(supervision);
    reviewAt = Math.min(now + pause, supervision.writableUntil());
    return guard.hasLapsed() ? Math.min(pause, LAPSED_REVIEW_MILLIS) : pause;
  }
}
