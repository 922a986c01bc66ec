package dev.larder.engine.insight;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Command;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Tap;
import dev.larder.engine.keyspace.Tap.Use;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.snapshot.Loading;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/// Keeps the samples, and does the work that reports leave for later.
public final class Insight implements Tap.Listener, AutoCloseable {
  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Loading loading;
  private final Tap tap;
  private final RecentUses recent;
  private final UseLog log;
  private final Estimates estimates;
  private final LargestKeys largest;
  private final Reporter reporter;
  private Executor executor = Runnable::run;
  private boolean sampling;
  private long second;

  public Insight(
      Keyspace keyspace,
      EngineSettings settings,
      Sessions sessions,
      Loading loading,
      Consumer<Throwable> faults) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.loading = loading;
    tap = keyspace.tap();
    recent = new RecentUses(tap, sessions);
    log = new UseLog(keyspace);
    Executor background = job -> executor.execute(job);
    estimates = new Estimates(keyspace, settings, log, background, faults);
    reporter = new Reporter(sessions.suspensions(), background, faults);
    largest = new LargestKeys(keyspace);
    tap.listen(this);
    restart();
  }

  public List<Command> commands(AccessControl access) {
    return new InsightCommands(access, recent, estimates, largest, reporter).all();
  }

  /// Without an executor, reports and estimates are worked out by the command that asks for them.
  public void workOn(Executor newExecutor) {
    executor = newExecutor;
  }

  @Override
  public void used(int database, Key key, Use use, long entry) {
    if (!sampling) {
      pickNothing();
      return;
    }
    if (tap.hasCountedDown()) {
      recent.add(database, key, use, entry, keyspace.now());
    }
    if (tap.isPickedByHash(key)) {
      log.add(database, key.hash(), use, entry);
    }
  }

  /// A chore of upkeep.
  public long work() {
    if (sampling != settings.insightSampling) {
      restart();
    }
    if (sampling && second != keyspace.now() / 1000) {
      second = keyspace.now() / 1000;
      recent.nextSecond();
      log.fitToKeyspace();
    }
    boolean more = reporter.work();
    // A value that is being loaded cannot be measured.
    if (!loading.isOn()) {
      log.measureCollections();
      more |= largest.work();
    }
    return more ? 1 : Long.MAX_VALUE;
  }

  /// Forgets all traffic so far.
  public void restart() {
    sampling = settings.insightSampling;
    recent.restart();
    log.restart();
  }

  @Override
  public void close() {
    reporter.close();
    estimates.close();
  }

  private void pickNothing() {
    tap.pickAfter(Long.MAX_VALUE);
    tap.pickHashesWithout(-1);
  }
}
