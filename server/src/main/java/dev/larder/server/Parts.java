package dev.larder.server;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.admin.ProcessDebugCommands;
import dev.larder.server.admin.ServerInfo;
import dev.larder.server.aof.AppendLog;
import dev.larder.server.aof.LogCommands;
import dev.larder.server.aof.LogLoader;
import dev.larder.server.aof.LogPlace;
import dev.larder.server.cluster.Cluster;
import dev.larder.server.config.ConfigCommands;
import dev.larder.server.config.Configuration;
import dev.larder.server.disk.Disk;
import dev.larder.server.migrate.Migration;
import dev.larder.server.net.EngineLock;
import dev.larder.server.net.Network;
import dev.larder.server.process.PidFile;
import dev.larder.server.process.ServerLog;
import dev.larder.server.process.Shutdown;
import dev.larder.server.process.ShutdownCommand;
import dev.larder.server.replication.Replication;
import dev.larder.server.security.DeniedClients;
import dev.larder.server.security.Tls;
import dev.larder.server.security.UserFiles;
import dev.larder.server.settings.Settings;
import dev.larder.server.snapshot.SaveCommands;
import dev.larder.server.snapshot.Saver;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.server.snapshot.SnapshotPlace;
import dev.larder.server.snapshot.SnapshotWriters;
import dev.larder.server.supervision.Supervisable;
import dev.larder.store.Hasher;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/// Everything that a server is made of, built and wired together. [Lifecycle] starts and stops it.
final class Parts {
  /// What a program that embeds the server may give it in place of the usual.
  record Surroundings(InstantSource clock, Disk disk, System.Logger log) {}

  final Settings settings;
  final System.Logger log;
  final EngineLock lock = new EngineLock();
  final Engine engine;
  final Tls tls;
  final Network network;
  final UserFiles userFiles;
  final PidFile pidFile;
  final SnapshotPlace snapshotPlace;
  final SnapshotLoads snapshotLoads;
  final Migration migration;
  final AppendLog appendLog;
  final LogLoader logLoader;
  final Shutdown shutdown;
  final Replication replication;
  final Cluster cluster;
  final Supervisable supervisable;

  /// @param stop begins to stop the server, and does not wait
  /// @param fail does the same, after a fault that leaves the data in doubt
  Parts(Settings settings, Surroundings surroundings, Runnable stop, Consumer<Throwable> fail) {
    this.settings = settings;
    log = new ServerLog(settings, surroundings.log());
    pidFile = new PidFile(settings, log);
    snapshotPlace = new SnapshotPlace(settings, log);
    var logPlace = new LogPlace(settings, snapshotPlace.exists(), surroundings.disk(), log);

    var secrets = new SecureRandom();
    engine = newEngine(settings.engine(), surroundings.clock(), secrets, log);
    tls = new Tls(settings, log);
    network = new Network(engine, lock, settings.server(), log, fail);
    userFiles = new UserFiles(engine.access(), settings.server(), log);
    followSettings();
    ConfigCommands config = configCommands();
    engine.commands().add("server", config.all());
    engine.commands().extend("acl", userFiles.commands());
    engine.commands().extend("debug", ProcessDebugCommands.all(log));
    new ServerInfo(settings, network, engine.sessions(), secrets).addTo(engine.info());

    snapshotLoads = new SnapshotLoads(engine, log);
    var snapshotWriters = new SnapshotWriters(engine, surroundings.disk(), settings.snapshots());
    var saver = new Saver(engine, settings.snapshots(), snapshotPlace, snapshotWriters, log);
    migration = new Migration(engine, tls);
    appendLog = new AppendLog(engine, settings, logPlace, snapshotWriters, lock::run, log);
    saver.onEachSave(appendLog::noteSave);
    var saveCommands = new SaveCommands(engine, saver, snapshotPlace, appendLog::restart);
    engine.commands().add("server", saveCommands.all());
    engine.commands().extend("debug", saveCommands.debugSubcommands());
    logLoader = new LogLoader(engine, settings, logPlace, appendLog, snapshotLoads, log);
    new LogCommands(engine, appendLog, logLoader).declare(config);
    shutdown = new Shutdown(engine, saver, appendLog, log);
    engine.commands().add("server", new ShutdownCommand(log, shutdown, stop).all());

    replication =
        new Replication(
            new Replication.Parts(
                engine,
                lock,
                settings,
                snapshotPlace,
                snapshotWriters,
                snapshotLoads,
                tls,
                log,
                fail));
    replication.beforeFullSync(appendLog::restart);
    saver.noteInEachSave(replication::snapshotProperties);
    shutdown.onBegun(replication::stop);
    cluster = new Cluster(engine, lock, settings.server(), replication, tls, log);
    snapshotWriters.onStall(cluster::makeWayForSnapshot);
    supervisable = new Supervisable(engine, settings, replication, log);
  }

  void resetStatistics() {
    engine.stats().reset();
    engine.keyspace().stats().reset();
    engine.insight().restart();
    engine.access().resetStatistics();
    engine.scripting().resetStatistics();
    network.stats().reset();
    replication.resetStatistics();
  }

  private static Engine newEngine(
      EngineSettings settings, InstantSource clock, SecureRandom secrets, System.Logger log) {
    var environment =
        new Environment(
            clock,
            System::nanoTime,
            new SplittableRandom(secrets.nextLong()),
            new Hasher(secrets),
            fault -> log.log(Level.ERROR, "A command failed. This is a bug in Larder.", fault));
    Cluster.prepare(settings);
    var engine = new Engine(settings, environment);
    engine.scripting().logTo(log);
    engine.insight().workOn(job -> Thread.ofPlatform().name("larder-insight").start(job));
    return engine;
  }

  private void followSettings() {
    Configuration configuration = settings.configuration();
    tls.reloadOnChanges(configuration);
    configuration.onChange(
        () -> DeniedClients.disconnect(engine.sessions(), settings.server()), "deny-clients");
    configuration.onAnyChange(engine::settingsChanged);
    configuration.onRewrite("user", userFiles::userLines);
  }

  private ConfigCommands configCommands() {
    return new ConfigCommands(
        settings.configuration(),
        session -> settings.server().protectedSettings.allows(session.link.isLocal()),
        this::resetStatistics,
        log);
  }
}
