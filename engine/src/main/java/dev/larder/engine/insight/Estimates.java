package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.simulation.Tuning;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/// Makes new [Curves] in the background, when they are asked for and the last are out of date.
final class Estimates implements AutoCloseable {
  private static final long FRESH_MILLIS = 30_000;

  /// What an estimate started from.
  private record Basis(long run, long uses, long maxMemoryBytes, long atMillis) {}

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final UseLog log;
  private final Consumer<Throwable> faults;
  private final Executor executor;
  private CompletableFuture<Curves> job = CompletableFuture.completedFuture(Curves.NONE);
  private Basis basis = new Basis(-1, 0, 0, 0);

  /// Those before the job's, while they still describe this run of the log and this limit.
  private Curves earlier = Curves.NONE;

  private volatile boolean closed;

  Estimates(
      Keyspace keyspace,
      EngineSettings settings,
      UseLog log,
      Executor executor,
      Consumer<Throwable> faults) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.log = log;
    this.executor = executor;
    this.faults = faults;
  }

  /// @param pending whether newer curves are on their way
  record Latest(boolean pending, Curves curves) {}

  Latest latest() {
    var now = new Basis(log.run(), log.uses(), settings.maxMemoryBytes, keyspace.now());
    boolean applies = now.run == basis.run && now.maxMemoryBytes == basis.maxMemoryBytes;
    if (job.isDone() && (!applies || isOutdatedAt(now))) {
      earlier = applies ? job.join() : Curves.NONE;
      basis = now;
      job = start();
      applies = true;
    }
    return applies ? new Latest(!job.isDone(), job.getNow(earlier)) : new Latest(true, Curves.NONE);
  }

  /// Waits for the miniature in use to be freed.
  @Override
  public void close() {
    closed = true;
    job.join();
  }

  private boolean isOutdatedAt(Basis now) {
    return now.uses > 2 * basis.uses
        || (now.uses > basis.uses && Math.abs(now.atMillis - basis.atMillis) >= FRESH_MILLIS);
  }

  private CompletableFuture<Curves> start() {
    if (log.uses() == 0) {
      return CompletableFuture.completedFuture(Curves.NONE);
    }
    UseLog.Excerpt excerpt = log.excerpt();
    Tuning tuning = Tuning.of(settings);
    long bytes =
        settings.maxMemoryBytes == 0 ? keyspace.allocator().usedBytes() : settings.maxMemoryBytes;
    return CompletableFuture.supplyAsync(
            () -> Curves.estimate(excerpt, tuning, bytes, () -> closed), executor)
        .exceptionally(
            fault -> {
              if (!closed) {
                faults.accept(fault);
              }
              return Curves.NONE;
            });
  }
}
