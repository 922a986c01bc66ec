package dev.larder.engine.stats;

import dev.larder.engine.command.Command;
import dev.larder.engine.info.Fields;
import dev.larder.engine.settings.EngineSettings;

/// One command's calls, and the time that they took.
///
/// Where only a sample of the calls is timed, each of those stands for the untimed ones before it.
public final class Tally {
  /// A rare command is timed every time.
  private static final int CALLS_BEFORE_SAMPLING = 1000;

  /// With the timed call that makes a prime, which keeps out of step with batches and pipelines.
  private static final int UNTIMED_PER_SAMPLE = 126;

  final Command command;
  final Histogram durations = new Histogram();
  long calls;

  private final EngineSettings settings;
  private int untimed;
  private long lastSampleNanos;
  private long totalNanos;
  private long rejected;
  private long failed;

  Tally(Command command, EngineSettings settings) {
    this.command = command;
    this.settings = settings;
  }

  public void countCall() {
    calls++;
  }

  /// The command was refused before it could run.
  public void countRejection() {
    rejected++;
  }

  /// The command ran, and ended in an error.
  public void countFailure() {
    failed++;
  }

  public boolean isSampleDue() {
    return untimed >= UNTIMED_PER_SAMPLE || calls < CALLS_BEFORE_SAMPLING;
  }

  public void addUntimed() {
    untimed++;
  }

  public void addSample(long nanos) {
    lastSampleNanos = nanos;
    untimed++;
    settle();
  }

  /// Adds a call that stands for itself alone.
  public void addTimed(long nanos) {
    add(nanos, 1);
  }

  /// Adds time to a call that has been added before.
  public void addMoreTime(long nanos) {
    totalNanos += nanos;
  }

  /// Takes the untimed calls to be like the last sample.
  void settle() {
    add(lastSampleNanos, untimed);
    untimed = 0;
  }

  boolean isEmpty() {
    return calls == 0 && rejected == 0 && failed == 0;
  }

  String describe() {
    return "calls="
        + calls
        + ",usec="
        + totalNanos / 1000
        + ",usec_per_call="
        + Fields.decimal(totalNanos / 1000.0 / (double) Math.max(1, calls), 2)
        + ",rejected_calls="
        + rejected
        + ",failed_calls="
        + failed;
  }

  void reset() {
    calls = 0;
    untimed = 0;
    totalNanos = 0;
    rejected = 0;
    failed = 0;
    durations.clear();
  }

  private void add(long nanos, int times) {
    totalNanos += nanos * times;
    if (settings.latencyTracking) {
      durations.add(nanos, times);
    }
  }
}
