package dev.larder.engine;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.blocking.Waiters;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Runner;
import dev.larder.engine.connection.ClientCommands;
import dev.larder.engine.connection.ClientReports;
import dev.larder.engine.connection.ClientSelectionCommands;
import dev.larder.engine.connection.ClientWaitCommands;
import dev.larder.engine.connection.ConnectionCommands;
import dev.larder.engine.connection.HandshakeCommands;
import dev.larder.engine.connection.Pause;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.engine.eviction.Evictor;
import dev.larder.engine.eviction.Usage;
import dev.larder.engine.expiry.Expirer;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoCommands;
import dev.larder.engine.info.KeyspaceInfo;
import dev.larder.engine.info.StandaloneInfo;
import dev.larder.engine.insight.Insight;
import dev.larder.engine.key.DatabaseCommands;
import dev.larder.engine.key.DeadlineCommands;
import dev.larder.engine.key.KeyCommands;
import dev.larder.engine.key.ObjectCommands;
import dev.larder.engine.key.ScanCommands;
import dev.larder.engine.keyspace.Ager;
import dev.larder.engine.keyspace.Compactor;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Recency;
import dev.larder.engine.memory.MemoryCommands;
import dev.larder.engine.monitor.Monitors;
import dev.larder.engine.pubsub.Broker;
import dev.larder.engine.reference.ModuleCommands;
import dev.larder.engine.reference.ReferenceCommands;
import dev.larder.engine.script.Scripting;
import dev.larder.engine.script.Watchdog;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.slowlog.SlowLog;
import dev.larder.engine.slowlog.SlowLogCommands;
import dev.larder.engine.snapshot.Loading;
import dev.larder.engine.snapshot.Rdb;
import dev.larder.engine.stats.CommandStats;
import dev.larder.engine.stats.LatencyCommands;
import dev.larder.engine.stats.Stalls;
import dev.larder.engine.tracking.Tracking;
import dev.larder.engine.transaction.TransactionCommands;
import dev.larder.engine.transaction.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/// The data and the commands of one server. It has no thread: its owner calls [#execute] and
/// [#upkeep] under one lock.
public final class Engine implements AutoCloseable {
  private final CommandTable commands = new CommandTable();
  private final CommandStats stats;
  private final EngineSettings settings;
  private final Environment environment;
  private final Keyspace keyspace;
  private final Sessions sessions;
  private final Expirer expirer;
  private final Evictor evictor;
  private final Compactor compactor;
  private final Ager ager;
  private final Dispatcher dispatcher;
  private final Gates gates = new Gates();
  private final Info info = new Info();
  private final Stopwatch stopwatch;
  private final SlowLog slowLog;
  private final Pause pause;
  private final Transactions transactions;
  private final TransactionCommands transactionCommands;
  private final Waiters waiters;
  private final Scripting scripting;
  private final Broker broker;
  private final AccessControl access;
  private final Tracking tracking;
  private final Rdb rdb;
  private final SnapshotBrake brake;
  private final Insight insight;
  private final Loading loading;
  private final List<LongSupplier> chores = new ArrayList<>();

  public Engine(EngineSettings settings, Environment environment) {
    this.settings = settings;
    this.environment = environment;
    var recency = new Recency();
    var usage = new Usage(settings, recency, environment.random());
    slowLog = new SlowLog(settings);
    var stalls = new Stalls(settings, environment.clock());
    stats = new CommandStats(settings);
    stopwatch = new Stopwatch(settings, environment.nanoTime(), slowLog, stalls);
    keyspace =
        new Keyspace(
            settings.databases, environment.hasher(), recency, usage, environment.nanoTime());
    keyspace.setTime(environment.clock().millis());
    sessions = new Sessions(settings, environment.clock());
    loading = new Loading(gates, keyspace);
    expirer = new Expirer(keyspace, settings);
    evictor = new Evictor(keyspace, settings, usage, expirer);
    compactor = new Compactor(keyspace);
    ager = new Ager(keyspace);
    transactions = new Transactions(keyspace, sessions);
    waiters = new Waiters(keyspace, sessions.suspensions());
    pause = new Pause(keyspace, sessions, gates);
    var clientReports = new ClientReports(sessions, transactions, pause);
    broker = new Broker(keyspace, settings, sessions, gates);
    access =
        new AccessControl(
            commands, settings, sessions, gates, clientReports::line, broker::subscriptions);
    tracking = new Tracking(keyspace, settings, sessions, environment.random());
    var monitors = new Monitors(sessions, gates, environment.clock());
    brake =
        new SnapshotBrake(
            keyspace,
            evictor,
            transactions,
            new Batch(commands, keyspace, settings, environment.random(), true));
    var admission = new Admission(keyspace.snapshots(), brake, gates, evictor, transactions);
    dispatcher =
        new Dispatcher(
            commands,
            keyspace,
            settings,
            sessions,
            environment,
            admission,
            transactions,
            waiters,
            stopwatch,
            monitors,
            tracking,
            stats);
    transactionCommands = new TransactionCommands(transactions, dispatcher);

    commands.add("generic", KeyCommands.ALL);
    commands.add("generic", DeadlineCommands.ALL);
    commands.add("generic", ScanCommands.ALL);
    commands.add("server", DatabaseCommands.ALL);
    commands.add("connection", ConnectionCommands.ALL);
    commands.add("connection", new HandshakeCommands(access).all());
    commands.add("transactions", transactionCommands.all());
    commands.add("pubsub", broker.commands());
    commands.add("generic", new ObjectCommands(usage::frequency).all());

    addAdministration(stalls, monitors, clientReports);
    var types = new DataTypes(keyspace, settings, environment.random());
    types.addTo(commands, access);
    var watchdog =
        new Watchdog(
            settings, environment.nanoTime(), environment.faults(), gates, keyspace.effects());
    scripting = new Scripting(watchdog, environment.random(), sessions, dispatcher, stats);
    scripting.addTo(commands, info);
    scripting.checkPermissionsWith(access::permits);
    rdb =
        new Rdb(
            keyspace,
            settings,
            usage::frequency,
            types.sets,
            types.hashes,
            types.sortedSets,
            scripting.libraries());
    commands.add("generic", rdb.commands());
    commands.extend("function", rdb.functionSubcommands());
    insight = new Insight(keyspace, settings, sessions, loading, environment.faults());
    commands.add("server", insight.commands(access));
    addChore(insight::work);
  }

  private void addAdministration(Stalls stalls, Monitors monitors, ClientReports clientReports) {
    StandaloneInfo.addTo(info, keyspace, settings);
    new KeyspaceInfo(keyspace, settings, compactor, stats::peakMemoryBytes).addTo(info);
    clientReports.addTo(info, waiters);
    stats.addTo(info);
    access.addTo(info);
    commands.add("server", access.commands());
    broker.addTo(info, clientReports);
    tracking.addTo(info, clientReports);
    commands.add("connection", ClientCommands.ALL);
    commands.extend("client", tracking.commands());
    commands.extend("client", new ClientSelectionCommands(clientReports, access.users()).all());
    commands.extend("client", new ClientWaitCommands(sessions, pause, commands, stats).all());
    commands.add(
        "server", new InfoCommands(info, environment.clock(), dispatcher::requestNumber).all());
    commands.add("server", new ReferenceCommands(commands).all());
    commands.add("server", ModuleCommands.ALL);
    commands.add("server", new MemoryCommands(info, compactor).all());
    commands.add("server", new SlowLogCommands(slowLog).all());
    commands.add("server", new LatencyCommands(stalls, stats).all());
    commands.add("server", monitors.commands());
    commands.add("server", new DebugCommands(expirer).all());
  }

  /// A batch for one thread to fill. Needs no lock.
  public Batch newBatch() {
    return dispatcher.newBatch(false);
  }

  /// Runs each request of a batch and writes its reply, or [defers][Batch#isDeferred] it.
  public void execute(Batch batch) {
    if (!gates.isBusy()) {
      keyspace.setTime(environment.clock().millis());
    }
    batch.prefetch();
    long changes = keyspace.changeCount();
    long requestBytes = dispatcher.run(batch);
    tracking.broadcast();
    stats.noteMemory(keyspace.allocator().usedBytes());
    if (keyspace.changeCount() != changes && settings.maxMemoryBytes != 0) {
      compactor.keepUpWith(requestBytes);
    }
  }

  /// Does a slice of each background job, and returns how many milliseconds may pass before the
  /// next call if no command runs meanwhile.
  public long upkeep() {
    if (gates.isBusy()) {
      return 1000 / settings.hz;
    }
    long now = environment.clock().millis();
    keyspace.setTime(now);
    info.sampleRatesIfDue(now);
    boolean paused = pause.lasts() || loading.isOn();
    stopwatch.startUpkeep();
    // A key that expires is first saved, which would add to the backlog.
    long nextExpiry = paused || keyspace.snapshots().isBackedUp() ? Long.MAX_VALUE : expirer.work();
    stopwatch.lap("expire-cycle");
    boolean more = !paused && evictor.work();
    stopwatch.lap("eviction-cycle");
    more |= keyspace.snapshots().work();
    stopwatch.lap("snapshot-cycle");
    more |= keyspace.reclaimer().work();
    stopwatch.lap("lazyfree-cycle");
    more |= compactor.work();
    stopwatch.lap("active-defrag-cycle");
    more |= ager.work();
    dispatcher.serveWaiters();
    sessions.holds().reviewAt(now);
    more |= tracking.work();
    long nextDue = Math.min(nextExpiry, sessions.suspensions().timeOutDue(now));
    long longestWait = 1000 / settings.hz;
    for (int i = 0; i < chores.size(); i++) {
      longestWait = Math.min(longestWait, chores.get(i).getAsLong());
    }
    longestWait = Math.min(longestWait, keyspace.snapshots().isRunning() ? 1 : Long.MAX_VALUE);
    return more ? 0 : Math.clamp(nextDue - now, 0, longestWait);
  }

  /// Removes every key as `FLUSHALL` does, ends a pause, and empties the logs of slow and refused
  /// commands.
  public void clear() {
    pause.end();
    slowLog.clear();
    access.clearLog();
    keyspace.beginCommand(false, false, false);
    try {
      keyspace.flush(keyspace.databases(), false);
      if (keyspace.effects().isWanted()) {
        keyspace.effects().add(0, 1).bulk("FLUSHALL");
      }
    } finally {
      keyspace.endCommand();
    }
  }

  /// Adds to [#upkeep] a job that returns how many milliseconds may pass before its next call.
  public void addChore(LongSupplier chore) {
    chores.add(chore);
  }

  /// Call after changing [#settings].
  public void settingsChanged() {
    evictor.settingsChanged();
    access.users().settingsChanged();
  }

  /// Add to it only before the first request.
  public CommandTable commands() {
    return commands;
  }

  public EngineSettings settings() {
    return settings;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public Runner runner() {
    return dispatcher;
  }

  public Rdb rdb() {
    return rdb;
  }

  public Insight insight() {
    return insight;
  }

  public Loading loading() {
    return loading;
  }

  public Sessions sessions() {
    return sessions;
  }

  public Info info() {
    return info;
  }

  public AccessControl access() {
    return access;
  }

  public Gates gates() {
    return gates;
  }

  public Transactions transactions() {
    return transactions;
  }

  public Broker broker() {
    return broker;
  }

  public Scripting scripting() {
    return scripting;
  }

  public Tracking tracking() {
    return tracking;
  }

  public Evictor evictor() {
    return evictor;
  }

  public Waiters waiters() {
    return waiters;
  }

  public Compactor compactor() {
    return compactor;
  }

  public CommandStats stats() {
    return stats;
  }

  @Override
  public void close() {
    List.copyOf(sessions.all()).forEach(sessions::close);
    insight.close();
    transactionCommands.close();
    scripting.close();
    dispatcher.close();
    brake.close();
    broker.close();
    tracking.close();
    evictor.close();
    rdb.close();
    keyspace.close();
  }
}
