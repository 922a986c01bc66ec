package dev.larder.engine.script;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Effects;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.lua.Host;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Watches the Lua code that is running. Once a script has run for `busy-reply-threshold`, this
/// gate comes into force, and the server gets a moment to answer its clients every millisecond.
public final class Watchdog implements Host, DelayingGate {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long LONGEST_LOAD_MILLIS = 500;
  private static final long UNTIMED = Long.MIN_VALUE;

  private final EngineSettings settings;
  private final LongSupplier nanoTime;
  private final Consumer<Throwable> faults;
  private final Gates gates;
  private final Effects effects;
  private BooleanSupplier whileBusy = () -> true;
  private Runnable onBusy = () -> {};

  private @Nullable Call call;
  private @Nullable Script script;

  /// Most scripts end before their first check, so the time counts from there.
  private long startedNanos;

  private long servedAtMillis;
  private boolean loadIsTimed;
  private boolean written;
  private boolean killed;
  private boolean abandoned;

  public Watchdog(
      EngineSettings settings,
      LongSupplier nanoTime,
      Consumer<Throwable> faults,
      Gates gates,
      Effects effects) {
    this.settings = settings;
    this.nanoTime = nanoTime;
    this.faults = faults;
    this.gates = gates;
    this.effects = effects;
  }

  void whileBusy(BooleanSupplier serveClients) {
    whileBusy = serveClients;
  }

  void onBusy(Runnable listener) {
    onBusy = listener;
  }

  void begin(Call newCall, Script newScript) {
    call = newCall;
    script = newScript;
    startedNanos = UNTIMED;
    servedAtMillis = -1;
    written = false;
    killed = false;
  }

  /// Starts to watch the body of a library.
  void beginLoad(boolean timed) {
    startedNanos = UNTIMED;
    loadIsTimed = timed;
  }

  void end() {
    if (gates.isBusy() && !abandoned) {
      gates.set(this, false);
    }
    call = null;
    script = null;
  }

  @Nullable Script script() {
    return script;
  }

  /// The request that started the script.
  Call call() {
    return requireNonNull(call);
  }

  long elapsedMillis() {
    long now = nanoTime.getAsLong();
    if (startedNanos == UNTIMED) {
      startedNanos = now;
    }
    return (now - startedNanos) / NANOS_PER_MILLI;
  }

  void noteWrite() {
    written = true;
  }

  boolean hasWritten() {
    return written;
  }

  boolean hasAbandonedScript() {
    return abandoned;
  }

  /// `SCRIPT KILL`, or `FUNCTION KILL`.
  void kill(Call request, boolean function) {
    if (script == null) {
      throw new CommandException("NOTBUSY", "No scripts in execution right now.");
    }
    if (written) {
      throw new CommandException(
          "UNKILLABLE",
          "Sorry the script already executed write commands against the dataset. You can either"
              + " wait the script termination or kill the server in a hard way using the SHUTDOWN"
              + " NOSAVE command.");
    }
    if (script.isFunction() != function) {
      throw busy();
    }
    killed = true;
    request.reply().ok();
  }

  @Override
  public long memoryLimitBytes() {
    return settings.scriptMemoryBytes;
  }

  @Override
  public boolean mayContinue() {
    long elapsed = elapsedMillis();
    if (script == null) {
      return !loadIsTimed || elapsed <= LONGEST_LOAD_MILLIS;
    }
    if (settings.busyMillis > 0
        && elapsed >= settings.busyMillis
        && elapsed != servedAtMillis
        && !abandoned) {
      servedAtMillis = elapsed;
      serveClients();
    }
    return !killed && !abandoned;
  }

  @Override
  public void fault(Throwable cause) {
    faults.accept(cause);
  }

  @Override
  public Stage stage() {
    return Stage.BUSY;
  }

  @Override
  public void check(Call request, Traits traits) {
    Command command = request.command();
    boolean allowed = command.is(CommandFlag.ALLOW_BUSY) && !wouldSaveHalfAScript(request);
    if (!allowed && !request.isNested()) {
      throw busy();
    }
  }

  /// An effect stream cannot be refused.
  @Override
  public boolean holdsBack(Call request, Traits traits) {
    return request.session().replaying;
  }

  private void serveClients() {
    if (!gates.isBusy()) {
      gates.set(this, true);
      onBusy.run();
    }
    if (!whileBusy.getAsBoolean()) {
      // The gate stays and the stream ends, so that nobody sees half of the script's work.
      abandoned = true;
      effects.cutOff();
    }
  }

  private static boolean wouldSaveHalfAScript(Call request) {
    return request.command().name().equals("shutdown")
        && request.words().stream().noneMatch("NOSAVE"::equalsIgnoreCase);
  }

  CommandException busy() {
    String container = script != null && script.isFunction() ? "FUNCTION" : "SCRIPT";
    return new CommandException(
        "BUSY",
        "Redis is busy running a script. You can only call "
            + container
            + " KILL or SHUTDOWN NOSAVE.");
  }
}
