package dev.larder.cache.internal.lease;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.Reply;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Tells the server of changed rows, and keeps trying until it has heard.
///
/// While it has not, this process leaves the cache aside for those keys.
public final class Invalidations {
  private static final Logger LOG = LoggerFactory.getLogger(Invalidations.class);
  private static final int MAX_OWED = 10_000;

  /// How long before its replacement is noticed a primary may already have been deposed.
  private static final long FAILOVER_DOUBT_NANOS = Duration.ofMinutes(1).toNanos();

  /// Each debt has a token of its own, so that settling one never cancels a later one.
  private final Map<String, Object> owedKeys = new ConcurrentHashMap<>();

  private final AtomicReference<@Nullable Object> owedClear = new AtomicReference<>();
  private final Environment environment;
  private final Entries entries;
  private final Function<String, Reply<Boolean>> announce;
  private volatile long lastChangeNanos;
  private int failoversSeen;

  /// @param announce tells whatever else must know that a row may now exist
  public Invalidations(
      Environment environment, Entries entries, Function<String, Reply<Boolean>> announce) {
    this.environment = environment;
    this.entries = entries;
    this.announce = announce;
    lastChangeNanos = environment.ticker().read() - FAILOVER_DOUBT_NANOS;
    failoversSeen = environment.store().failovers();
  }

  /// Returns whether the server heard of all of them at once.
  public boolean invalidate(Collection<String> keyTexts) {
    noteChange();
    var heard = new AtomicBoolean(true);
    Reply.pipeline(
        keyTexts,
        this::send,
        (key, done) -> {},
        key -> {
          heard.set(false);
          owe(key);
        });
    return heard.get();
  }

  /// Finishes a write-through: stores the row if the lease held, and otherwise invalidates it.
  public void writeThrough(String keyText, Lease lease, Content content) {
    noteChange();
    boolean stored = false;
    try {
      stored = announce.apply(keyText).join() && lease.fillChanged(content).join();
    } catch (ServerUnavailableException e) {
      lease.release();
    }
    if (!stored) {
      invalidate(List.of(keyText));
    }
  }

  public void clear() {
    noteChange();
    try {
      entries.clear();
    } catch (ServerUnavailableException e) {
      oweClear();
    }
  }

  /// Ask after reading: a debt that arises later fires the watches of that read.
  public boolean isOwed(String keyText) {
    return owedKeys.containsKey(keyText) || owedClear.get() != null;
  }

  public int owed() {
    return owedKeys.size() + (owedClear.get() == null ? 0 : 1);
  }

  public synchronized void retry() {
    int failovers = environment.store().failovers();
    if (failovers != failoversSeen
        && environment.ticker().read() - lastChangeNanos < FAILOVER_DOUBT_NANOS) {
      oweClear(); // Others may have filled the new primary while we still invalidated on the old.
    }
    failoversSeen = failovers;

    Object clear = owedClear.get();
    var debts = Map.copyOf(owedKeys);
    if (clear != null) {
      entries.clear();
      debts.forEach(owedKeys::remove);
      owedClear.compareAndSet(clear, null);
    } else {
      Reply.pipeline(
          debts.keySet(),
          this::send,
          (key, done) -> owedKeys.remove(key, debts.get(key)),
          key -> {});
    }
  }

  /// Makes a last try, and reports what is lost.
  public void close() {
    try {
      retry();
    } catch (ServerUnavailableException e) {
      // Reported below.
    }
    if (owed() > 0) {
      LOG.error(
          "Closing with {} invalidations undelivered. Those entries stay stale until they expire;"
              + " an outbox prevents this.",
          owed());
    }
  }

  private Reply<Boolean> send(String keyText) {
    Reply<Boolean> announced = announce.apply(keyText);
    Reply<Boolean> marked = entries.markChanged(keyText);
    return () -> announced.join() && marked.join();
  }

  private void owe(String keyText) {
    if (owedKeys.size() < MAX_OWED) {
      owedKeys.put(keyText, new Object());
      entries.forget(keyText);
    } else if (oweClear()) {
      LOG.warn(
          "Over {} invalidations are undelivered, so the whole cache will be cleared", MAX_OWED);
    }
  }

  private boolean oweClear() {
    boolean first = owedClear.getAndSet(new Object()) == null;
    entries.forgetAll();
    return first;
  }

  private void noteChange() {
    lastChangeNanos = environment.ticker().read();
  }
}
