package dev.larder.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.acl.User;
import dev.larder.engine.client.Session;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.admin.ProcessDebugCommands;
import dev.larder.server.admin.ServerInfo;
import dev.larder.server.aof.AppendLog;
import dev.larder.server.aof.LogCommands;
import dev.larder.server.aof.LogLoader;
import dev.larder.server.aof.LogPlace;
import dev.larder.server.cluster.Cluster;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.ConfigCommands;
import dev.larder.server.config.ConfigFile;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.Directive;
import dev.larder.server.console.Console;
import dev.larder.server.disk.Disk;
import dev.larder.server.migrate.Migration;
import dev.larder.server.net.EngineLock;
import dev.larder.server.net.Network;
import dev.larder.server.process.Guest;
import dev.larder.server.process.PidFile;
import dev.larder.server.process.ServerLog;
import dev.larder.server.process.Shutdown;
import dev.larder.server.process.ShutdownCommand;
import dev.larder.server.replication.Replication;
import dev.larder.server.security.DeniedClients;
import dev.larder.server.security.RenamedCommands;
import dev.larder.server.security.Tls;
import dev.larder.server.security.UserFiles;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.settings.Settings;
import dev.larder.server.settings.SnapshotSettings;
import dev.larder.server.snapshot.SaveCommands;
import dev.larder.server.snapshot.Saver;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.server.snapshot.SnapshotPlace;
import dev.larder.server.snapshot.SnapshotWriters;
import dev.larder.server.supervision.Supervisable;
import dev.larder.store.Hasher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A Larder server inside this JVM.
///
/// ```java
/// try (var server = LarderServer.builder().port(0).maxMemory(64 << 20).start()) {
///   connect("redis://localhost:" + server.port());
/// }
/// ```
public final class LarderServer implements AutoCloseable {
  private final Settings settings;
  private final EngineLock lock = new EngineLock();
  private final Engine engine;
  private final Network network;
  private final System.Logger log;
  private final PidFile pidFile;
  private final SnapshotPlace snapshotPlace;
  private final SnapshotLoads snapshotLoads;
  private final SnapshotWriters snapshotWriters;
  private final Saver saver;
  private final Migration migration;
  private final AppendLog appendLog;
  private final LogLoader logLoader;
  private final Shutdown shutdown;
  private final Tls tls;
  private final Replication replication;
  private final Cluster cluster;
  private final Supervisable supervisable;
  private final Optional<Guest> guest;
  private final UserFiles userFiles;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile @Nullable Console console;
  private volatile boolean failed;

  private LarderServer(Builder builder) {
    settings = builder.settings;
    log =
        new ServerLog(
            settings, requireNonNullElseGet(builder.log, () -> System.getLogger("dev.larder")));
    pidFile = new PidFile(settings, log);
    snapshotPlace = new SnapshotPlace(settings, log);
    var logPlace = new LogPlace(settings, snapshotPlace.exists(), builder.disk, log);
    var secrets = new SecureRandom();
    var environment =
        new Environment(
            builder.clock,
            System::nanoTime,
            new SplittableRandom(secrets.nextLong()),
            new Hasher(secrets),
            fault -> log.log(Level.ERROR, "A command failed. This is a bug in Larder.", fault));
    Cluster.prepare(settings.engine());
    engine = new Engine(settings.engine(), environment);
    tls = new Tls(settings, log);
    engine.scripting().logTo(log);
    engine.insight().workOn(job -> Thread.ofPlatform().name("larder-insight").start(job));
    network = new Network(engine, lock, settings.server(), log, this::fail);
    Configuration configuration = settings.configuration();
    configuration.onChange(
        tls::load,
        "tls-cert-file",
        "tls-key-file",
        "tls-key-file-pass",
        "tls-replication",
        "tls-cluster",
        "tls-client-cert-file",
        "tls-client-key-file",
        "tls-client-key-file-pass",
        "tls-ca-cert-file",
        "tls-ca-cert-dir",
        "tls-auth-clients",
        "tls-protocols",
        "tls-ciphers");
    configuration.onChange(
        () -> DeniedClients.disconnect(engine.sessions(), settings.server()), "deny-clients");
    configuration.onAnyChange(engine::settingsChanged);
    var config =
        new ConfigCommands(
            configuration,
            session -> settings.server().protectedSettings.allows(session.link.isLocal()),
            this::resetStatistics,
            log);
    engine.commands().add("server", config.all());
    userFiles = new UserFiles(engine.access(), settings.server(), log);
    engine.commands().extend("acl", userFiles.commands());
    configuration.onRewrite("user", userFiles::userLines);
    engine.commands().extend("debug", ProcessDebugCommands.all(log));
    new ServerInfo(settings, network, engine.sessions(), secrets).addTo(engine.info());
    snapshotLoads = new SnapshotLoads(engine, log);
    snapshotWriters = new SnapshotWriters(engine, builder.disk, settings.snapshots());
    saver = new Saver(engine, settings.snapshots(), snapshotPlace, snapshotWriters, log);
    migration = new Migration(engine, tls);
    appendLog = new AppendLog(engine, settings, logPlace, snapshotWriters, lock::run, log);
    saver.onEachSave(appendLog::noteSave);
    var saveCommands = new SaveCommands(engine, saver, snapshotPlace, appendLog::restart);
    engine.commands().add("server", saveCommands.all());
    engine.commands().extend("debug", saveCommands.debugSubcommands());

    logLoader = new LogLoader(engine, settings, logPlace, appendLog, snapshotLoads, log);
    new LogCommands(engine, appendLog, logLoader).declare(config);
    shutdown = new Shutdown(engine, saver, appendLog, log);
    engine.commands().add("server", new ShutdownCommand(log, shutdown, this::closeSoon).all());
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
                this::fail));
    replication.beforeFullSync(appendLog::restart);
    saver.noteInEachSave(replication::snapshotProperties);
    shutdown.onBegun(replication::stop);
    cluster = new Cluster(engine, lock, settings.server(), replication, tls, log);
    supervisable = new Supervisable(engine, settings, replication, log);
    guest = builder.guest;
    // From here on, so that a start that fails at any step saves nothing.
    engine.loading().set(snapshotPlace.exists());
  }

  public static Builder builder() {
    return new Builder();
  }

  /// The TCP port that the server listens on, or 0 if there is none.
  public int port() {
    return settings.server().port;
  }

  /// The port for TLS, or 0 if there is none.
  public int tlsPort() {
    return settings.server().tls.port;
  }

  /// The HTTP port of the console, or 0 if there is none.
  public int consolePort() {
    return settings.server().console.port;
  }

  /// The TCP addresses and the Unix socket that the server listens on.
  public List<SocketAddress> addresses() {
    return network.addresses();
  }

  /// The server's log, which follows `loglevel` and `logfile`.
  public System.Logger log() {
    return log;
  }

  /// Does now the work that has fallen due, such as expiry and time-outs. It is for after a jump of
  /// the [clock][Builder#clock], which the server would otherwise notice within a moment.
  public void catchUp() {
    while (underLock(engine::upkeep) == 0) {
      Thread.onSpinWait();
    }
  }

  /// Waits until so many replicas have run every write so far, as `WAIT` does for one client's.
  /// Tells whether they did in time.
  public boolean awaitReplicas(int count, Duration timeout) {
    return replication.awaitReplicas(count, timeout);
  }

  /// Closes every client's connection.
  public void dropConnections() {
    change(() -> List.copyOf(engine.sessions().all()).forEach(Session::kill));
  }

  /// Removes every key, ends a `CLIENT PAUSE`, and empties the statistics and the logs that clients
  /// can read.
  public void clear() {
    change(
        () -> {
          engine.clear();
          resetStatistics();
        });
  }

  /// Returns what brings back the present settings and users, whatever clients have changed by
  /// then.
  public Runnable rememberSettings() {
    Runnable restore = underLock(settings.configuration()::remember);
    List<User> users = underLock(engine.access().users()::all);
    return () ->
        change(
            () -> {
              restore.run();
              engine.access().users().replaceAll(users);
            });
  }

  /// Whether it has been told to stop, and runs no more commands.
  public boolean isClosing() {
    return shutdown.hasBegun() || failed;
  }

  public boolean isClosed() {
    return closed.isDone();
  }

  /// Waits until the server has been closed, and returns false if a fault made it stop.
  public boolean awaitClose() {
    return closed.join();
  }

  /// Does what the setting `shutdown-on-sigterm` or `shutdown-on-sigint` says, and tells whether
  /// the server is closed. If a save fails it goes on, so that the data is not lost.
  public synchronized boolean closeAsOnSignal(boolean sigint) {
    SnapshotSettings snapshots = settings.snapshots();
    Optional<IOException> unsaved =
        saveForShutdown(() -> sigint ? snapshots.onSigint : snapshots.onSigterm);
    if (unsaved.isPresent()) {
      log.log(Level.WARNING, unsaved.get().getMessage() + ". " + Shutdown.CALLED_OFF);
      return false;
    }
    close();
    return true;
  }

  /// Saves if there are save points, closes every connection, ends every thread, and frees all
  /// memory.
  ///
  /// @throws UncheckedIOException if the save failed. The server is closed even so.
  @Override
  public synchronized void close() {
    if (closed.isDone()) {
      return;
    }
    Optional<IOException> unsaved;
    try {
      // First, since closing the network cuts a running script short.
      unsaved = saveForShutdown(List::of);
      lock.run(shutdown::beginUnsaved);
      guest.ifPresent(Guest::close);
      cluster.close();
      replication.close();
      network.close();
      migration.close();
      appendLog.close();
      if (console != null) {
        console.close();
      }
      tls.close();

      if (!failed) {
        engine.close();
      }
    } finally {
      snapshotPlace.close();
      pidFile.remove();
      closed.complete(!failed);
    }
    if (unsaved.isPresent()) {
      throw new UncheckedIOException(unsaved.get().getMessage(), unsaved.get());
    }
  }

  Engine engine() {
    return engine;
  }

  /// It holds the monitor, so that the engine's memory cannot be freed meanwhile.
  private synchronized <T> T underLock(Supplier<T> action) {
    if (isClosed()) {
      throw new IllegalStateException("The server is closed");
    }
    return lock.get(action);
  }

  void change(Runnable action) {
    underLock(
        () -> {
          action.run();
          return true;
        });
  }

  /// Data that a fault has left in doubt is never saved.
  private Optional<IOException> saveForShutdown(Supplier<List<String>> words) {
    return lock.get(
        () -> {
          try {
            if (!failed && !isClosed()) {
              shutdown.begin(words.get());
            }
            return Optional.empty();
          } catch (IOException e) {
            return Optional.of(e);
          }
        });
  }

  /// Once a shutdown has begun, which it does under the lock, the engine may be freed.
  private boolean runUnlessStopping(Runnable step) {
    lock.giveWay();
    return lock.get(
        () -> {
          boolean stopping = isClosing();
          if (!stopping) {
            step.run();
          }
          return !stopping;
        });
  }

  private void fail(Throwable fault) {
    failed = true;
    log.log(
        Level.ERROR, "Stopping, since the data may be damaged. This is a bug in Larder.", fault);
    closeSoon();
  }

  /// For a loop's thread, which cannot wait for its own end.
  private void closeSoon() {
    Thread.ofPlatform().name("larder-shutdown").start(this::close);
  }

  private void resetStatistics() {
    engine.stats().reset();
    engine.keyspace().stats().reset();
    engine.insight().restart();
    engine.access().resetStatistics();
    engine.scripting().resetStatistics();
    network.stats().reset();
    replication.resetStatistics();
  }

  private void start(Consumer<LarderServer> beforeLoading) throws IOException {
    ConfigCommands.logInVain(log, settings.configuration().givenInVain());
    tls.loadAtStart();
    if (snapshotPlace.exists()) {
      cluster.useFolder();
    }
    if (guest.isPresent()) {
      guest
          .get()
          .moveIn(
              new Guest.Host(engine, settings, tls, log, this::runUnlessStopping, this::closeSoon));
    }
    RenamedCommands.apply(settings.server().renameLines, engine.commands());
    userFiles.loadAtStart();
    network.start(tls::secure);
    if (consolePort() != 0) {
      console = new Console(engine, settings.server(), this::runUnlessStopping, log);
    }
    if (snapshotPlace.exists()) {
      lock.run(supervisable::useFolder);
    }
    snapshotPlace.claimAtStart();
    pidFile.write();
    beforeLoading.accept(this);
    if (!snapshotPlace.exists() || loadData()) {
      runUnlessStopping(
          () -> {
            logLoader.finishStart();
            replication.start(snapshotLoads.loadedAtStart());
            engine.loading().set(false);
          });
    }
  }

  private boolean loadData() throws IOException {
    return logLoader.findsLog(this::runUnlessStopping)
        ? logLoader.loadAtStart(this::runUnlessStopping)
        : snapshotLoads.loadAtStart(snapshotPlace.file(), this::runUnlessStopping);
  }

  /// Collects a server's settings. It starts one server.
  public static final class Builder {
    private final Settings settings = new Settings();
    private InstantSource clock = InstantSource.system();
    private Disk disk = Disk.SYSTEM;
    private Optional<Guest> guest = Optional.empty();
    private System.@Nullable Logger log;

    private Builder() {}

    /// The TCP port, 6379 by default. With 0 the system picks a free one.
    public Builder port(int port) {
      settings.server().port = chosen(port);
      return this;
    }

    /// Adds a port for TLS, which needs the `tls-*` settings. With 0 the system picks a free one.
    public Builder tlsPort(int port) {
      settings.server().tls.port = chosen(port);
      return this;
    }

    /// Serves the console, `/metrics` and `/health` on a port. With 0 the system picks a free one.
    public Builder consolePort(int port) {
      settings.server().console.port = chosen(port);
      return this;
    }

    private static int chosen(int port) {
      if (port < 0 || port > 0xFFFF) {
        throw new IllegalArgumentException("port (" + port + ") is not between 0 and 65535");
      }
      return port == 0 ? ServerSettings.ANY_PORT : port;
    }

    /// The most memory that data may take; 0, the default, for no limit.
    public Builder maxMemory(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException(
            "maxMemory (" + bytes + ") is negative. Use 0 for no limit.");
      }
      return set("maxmemory", Long.toString(bytes));
    }

    /// The folder for the server's snapshot, which it loads at the start and saves as `save` says.
    /// Without one, given here or as the setting `dir`, it reads and writes none.
    public Builder dir(Path folder) {
      if (!Files.isDirectory(folder)) {
        throw new IllegalArgumentException("dir (" + folder + ") is not a folder");
      }
      settings.server().dir = folder.toAbsolutePath();
      settings.snapshots().folderGiven = true;
      return this;
    }

    /// Keeps a log of every write in the [folder][#dir], so that a crash loses none. The setting
    /// `appendfsync` says how much a loss of power may.
    public Builder appendOnly() {
      return set("appendonly", "yes");
    }

    /// Makes it a replica of another server. It starts at once, and syncs in the background.
    public Builder replicaOf(String host, int port) {
      return set("replicaof", host + " " + port);
    }

    /// The clock for deadlines, idle times and time-outs. The server's threads read it.
    public Builder clock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /// Where the server logs unless it has a `logfile`; by default the system logger `dev.larder`.
    public Builder log(System.Logger log) {
      this.log = requireNonNull(log);
      return this;
    }

    /// Gives any setting, by its name and with its value as `CONFIG SET` takes them.
    ///
    /// @throws IllegalArgumentException if there is no such setting, or it cannot take the value
    public Builder set(String name, String value) {
      var directive =
          new Directive("LarderServer.Builder", 0, name, List.of(ByteText.encode(value)));
      settings.configuration().load(List.of(directive));
      return this;
    }

    /// Reads a redis.conf, which `CONFIG REWRITE` then updates. Later calls override its settings.
    ///
    /// @throws IllegalArgumentException that names the file and line of what is wrong
    public Builder configFile(Path file) {
      return arguments(new Arguments(Optional.of(file), new ConfigFile().read(file).directives()));
    }

    /// Takes the file and the options of a command line.
    public Builder arguments(Arguments arguments) {
      settings.configuration().load(arguments);
      return this;
    }

    /// A setting's value so far, as `CONFIG GET` would show it.
    public String get(String name) {
      return ByteText.decode(settings.configuration().get(name).text());
    }

    /// Lends the server to another program, as `larder sentinel` does. It then keeps no data.
    public Builder guest(Guest program) {
      guest = Optional.of(program);
      settings.snapshots().keepsNoFiles = true;
      return set("save", "").set("appendonly", "no").set("replicaof", "no one");
    }

    void disk(Disk newDisk) {
      disk = newDisk;
    }

    EngineSettings engineSettings() {
      return settings.engine();
    }

    ServerSettings serverSettings() {
      return settings.server();
    }

    /// Starts the server, which has loaded its snapshot and accepts connections once this returns.
    ///
    /// @throws UncheckedIOException if it cannot listen or log where it was told to, or load its
    ///   users, certificates or snapshot
    public LarderServer start() {
      return start(_ -> {});
    }

    /// As [#start()], and hands the server over early, so that closing it can end a long load.
    public LarderServer start(Consumer<LarderServer> beforeLoading) {
      var server = new LarderServer(this);
      try {
        server.start(beforeLoading);
        return server;
      } catch (IOException e) {
        server.close();
        throw new UncheckedIOException(e.getMessage(), e);
      } catch (RuntimeException | Error e) {
        server.close();
        throw e;
      }
    }
  }
}
