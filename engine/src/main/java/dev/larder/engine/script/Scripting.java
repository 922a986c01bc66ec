package dev.larder.engine.script;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Runner;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.stats.CommandStats;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/// Scripts and functions, as the rest of the server sees them.
public final class Scripting implements AutoCloseable {
  private static final LongArg SWITCH = Arg.integer("enabled");

  private final Watchdog watchdog;
  private final CommandBridge bridge;
  private final ScriptCache cache;
  private final Libraries libraries;
  private final Invoker invoker;
  private BiConsumer<Level, String> log = (_, _) -> {};

  public Scripting(
      Watchdog watchdog,
      RandomGenerator random,
      Sessions sessions,
      Runner runner,
      CommandStats stats) {
    this.watchdog = watchdog;
    watchdog.onBusy(this::logBusy);
    bridge = new CommandBridge(runner, sessions, watchdog, stats);
    var redis = new RedisLibrary(bridge, random, (level, text) -> log.accept(level, text));
    cache = new ScriptCache(watchdog, redis);
    libraries = new Libraries(new LibraryLoader(watchdog, redis));
    invoker = new Invoker(watchdog, bridge, stats);
  }

  public void addTo(CommandTable commands, Info info) {
    commands.add("scripting", new CallCommands(cache, libraries, invoker).all());
    commands.add(
        "scripting",
        List.of(
            new ScriptCommands(cache, watchdog).container(),
            new FunctionCommands(libraries, watchdog).container()));
    commands.extend("debug", List.of(allowingAnyCommand()));
    info.add(InfoSection.MEMORY, this::describeMemory);
    info.add(InfoSection.STATS, fields -> fields.put("evicted_scripts", cache.evictions()));
  }

  public Libraries libraries() {
    return libraries;
  }

  /// Where `redis.log` writes.
  public void logTo(System.Logger logger) {
    log = logger::log;
  }

  /// Sets what a busy script calls every millisecond, on its own thread and under the engine lock.
  /// It may execute other batches, or let other threads do so. It returns false to abandon the
  /// script, because the server is stopping.
  public void whileBusy(BooleanSupplier serveClients) {
    watchdog.whileBusy(serveClients);
  }

  /// Whether a script was stopped half way. The data must then not be saved; the effect stream ends
  /// before the script.
  public boolean hasAbandonedScript() {
    return watchdog.hasAbandonedScript();
  }

  /// Sets how `redis.acl_check_cmd` tells whether a request would be permitted.
  public void checkPermissionsWith(Predicate<Call> permitted) {
    bridge.checkPermissionsWith(permitted);
  }

  public void resetStatistics() {
    cache.resetStatistics();
  }

  @Override
  public void close() {
    cache.close();
    libraries.close();
    bridge.close();
  }

  private Command allowingAnyCommand() {
    return DebugCommands.subcommand("SET-DISABLE-DENY-SCRIPTS")
        .args(SWITCH)
        .since("7.0.0")
        .complexity("O(1)")
        .summary("With 1, lets scripts call DEBUG PROTOCOL, DEBUG SLEEP and CLIENT LIST.")
        .handler(
            call -> {
              bridge.allowAnyCommand(call.get(SWITCH) != 0);
              call.reply().ok();
            });
  }

  private void describeMemory(Fields fields) {
    fields.putBytes("used_memory_lua", cache.machine().usedBytes());
    fields.put("used_memory_vm_eval", cache.machine().usedBytes());
    fields.put("number_of_cached_scripts", cache.size());
    fields.put("number_of_functions", libraries.functionCount());
    fields.put("number_of_libraries", libraries.all().size());
    fields.put("used_memory_vm_functions", libraries.machine().usedBytes());
    fields.putBytes(
        "used_memory_vm_total", cache.machine().usedBytes() + libraries.machine().usedBytes());
  }

  private void logBusy() {
    log.accept(
        Level.WARNING,
        "Script "
            + requireNonNull(watchdog.script()).name()
            + " has run for "
            + watchdog.elapsedMillis()
            + " ms. Clients get BUSY until it ends or is killed.");
  }
}
