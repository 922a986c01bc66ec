package dev.larder.engine;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.slowlog.SlowLog;
import dev.larder.engine.stats.Stalls;
import dev.larder.engine.stats.Tally;
import java.util.function.LongSupplier;

/// Times commands for their statistics, the slow log and the record of stalls.
///
/// Reading the timer costs a tenth of a `GET`. So of the brief commands that move few bytes only a
/// sample is timed, unless the slow log's threshold is so low that they might reach it.
final class Stopwatch {
  private static final long UNTIMED = Long.MIN_VALUE;
  private static final int LEAST_TIMED_BYTES = 16 << 10;
  private static final int LONGEST_UNTIMED_MICROS = 1000;

  private final EngineSettings settings;
  private final LongSupplier timer;
  private final SlowLog slowLog;
  private final Stalls stalls;

  /// The timer's last reading. At most a batch of brief commands have run since.
  private long lastNanos;

  private long millisecondStartNanos;

  Stopwatch(EngineSettings settings, LongSupplier timer, SlowLog slowLog, Stalls stalls) {
    this.settings = settings;
    this.timer = timer;
    this.slowLog = slowLog;
    this.stalls = stalls;
  }

  void startBatch() {
    millisecondStartNanos = read();
  }

  /// Gives what [#stop] takes as `started`.
  long start(Command command, Tally tally) {
    return isAlwaysTimed(command) || tally.isSampleDue() ? read() : UNTIMED;
  }

  /// @param bytes those in the request and its reply
  void stop(Call call, Tally tally, long started, long bytes) {
    if (started == UNTIMED && bytes < LEAST_TIMED_BYTES) {
      tally.addUntimed();
    } else {
      long from = started == UNTIMED ? lastNanos : started;
      record(call, tally, read() - from, bytes);
    }
  }

  /// Whether commands have taken a millisecond since the batch began, or since this last said so.
  boolean hasMillisecondPassed() {
    boolean passed = lastNanos - millisecondStartNanos >= 1_000_000;
    if (passed) {
      millisecondStartNanos = lastNanos;
    }
    return passed;
  }

  void startUpkeep() {
    if (stalls.isWatching()) {
      read();
    }
  }

  /// Ends one job of upkeep, and starts the next.
  void lap(String event) {
    if (stalls.isWatching()) {
      long from = lastNanos;
      stalls.offer(event, read() - from);
    }
  }

  private void record(Call call, Tally tally, long nanos, long bytes) {
    if (call.session().isSuspended()) {
      tally.addMoreTime(nanos);
    } else if (isAlwaysTimed(call.command()) || bytes >= LEAST_TIMED_BYTES) {
      tally.addTimed(nanos);
    } else {
      tally.addSample(nanos);
    }
    if (call.awaited() == null) {
      slowLog.offer(call, nanos / 1000);
    }
    stalls.offer(call.command().is(CommandFlag.FAST) ? "fast-command" : "command", nanos);
  }

  private boolean isAlwaysTimed(Command command) {
    return !command.isBrief()
        || (settings.slowLogMicros >= 0 && settings.slowLogMicros < LONGEST_UNTIMED_MICROS);
  }

  private long read() {
    lastNanos = timer.getAsLong();
    return lastNanos;
  }
}
