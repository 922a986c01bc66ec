package dev.larder.engine.eviction;

import dev.larder.engine.expiry.Expirer;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.Allocator;

/// Frees memory before a command runs, and decides whether one that needs more may run.
///
/// A large excess, as after `maxmemory` is lowered, is worked off in slices. Meanwhile each command
/// frees only as much as the ones before it added.
public final class Evictor implements AutoCloseable {
  /// Evicting a key costs 1.
  private static final int COST_PER_SLICE = 1024;

  private static final int COST_PER_SEGMENT = 32;
  private static final int COMMANDS_PER_FITTING = 64;

  private enum Outcome {
    FITS,
    UNFINISHED,
    STUCK
  }

  private final Keyspace keyspace;
  private final Allocator allocator;
  private final EngineSettings settings;
  private final Usage usage;
  private final RecentWrites recentWrites;
  private final Expirer expirer;
  private final VictimPicker picker;

  /// The level that slices have got down to, or 0 if none are under way.
  private long toleratedBytes;

  /// After a search for a victim fails, only a command that needs room repeats it before the next
  /// write.
  private long stuckAtWrite = -1;

  private long nothingDueAt = -1;

  /// After every key that could go turned out to be freshly written, the next write has to come
  /// before it is worth looking for another.
  private long allFreshAtWrite = -1;

  private int commandsUntilFitting;

  public Evictor(Keyspace keyspace, EngineSettings settings, Usage usage, Expirer expirer) {
    this.keyspace = keyspace;
    this.allocator = keyspace.allocator();
    this.settings = settings;
    this.usage = usage;
    recentWrites = usage.recentWrites();
    this.expirer = expirer;
    picker = new VictimPicker(keyspace, settings, usage);
    picker.adoptSettings();
  }

  /// Call before each command. Returns false if the command `needsRoom` and there is none to be
  /// had.
  public boolean admit(boolean needsRoom) {
    recentWrites.nextCommand();
    picker.adoptSettings();
    if (--commandsUntilFitting <= 0) {
      fitRanking();
    }
    if (fits() || keyspace.standsStill()) {
      return true;
    }
    Outcome outcome =
        toleratedBytes == 0
            ? slice(needsRoom)
            : freeDownTo(toleratedBytes, Integer.MAX_VALUE, needsRoom);
    return outcome != Outcome.STUCK || !needsRoom;
  }

  /// Does a slice of work, and tells whether more is waiting.
  public boolean work() {
    picker.adoptSettings();
    fitRanking();
    return !fits() && slice(false) == Outcome.UNFINISHED;
  }

  public boolean isOverLimit() {
    return settings.maxMemoryBytes != 0
        && usedBytes() > settings.maxMemoryBytes
        && !(keyspace.isFollowing() && settings.replicaIgnoresMaxMemory);
  }

  /// For a simulation that keeps its own account of memory. Tells whether there was anything to
  /// free.
  public boolean freeSomething() {
    return reclaimDeadKeys() || evictOne(true);
  }

  /// Call after the limit, the policy or the pinned keys have changed.
  public void settingsChanged() {
    picker.adoptSettings();
    stuckAtWrite = -1;
    allFreshAtWrite = -1;
    toleratedBytes = 0;
  }

  @Override
  public void close() {
    usage.ranking().close();
  }

  private void fitRanking() {
    commandsUntilFitting = COMMANDS_PER_FITTING;
    usage.ranking().fitTo(settings.maxMemoryBytes == 0 ? 0 : picker.eligibleKeys());
  }

  /// A large victim that a snapshot has yet to save must not cost other keys their place too.
  private long usedBytes() {
    return allocator.usedBytes() - keyspace.snapshots().removedBytes();
  }

  private boolean fits() {
    if (!isOverLimit()) {
      toleratedBytes = 0;
      return true;
    }
    return false;
  }

  private Outcome slice(boolean needsRoom) {
    Outcome outcome = freeDownTo(settings.maxMemoryBytes, COST_PER_SLICE, needsRoom);
    toleratedBytes = outcome == Outcome.UNFINISHED ? usedBytes() : 0;
    return outcome;
  }

  private Outcome freeDownTo(long bytes, int budget, boolean needsRoom) {
    for (int left = budget; usedBytes() > bytes; ) {
      if (left <= 0) {
        return Outcome.UNFINISHED;
      }
      if (reclaimDeadKeys()) {
        left -= COST_PER_SEGMENT;
      } else if (evictOne(needsRoom)) {
        left--;
      } else {
        return Outcome.STUCK;
      }
    }
    return Outcome.FITS;
  }

  private boolean reclaimDeadKeys() {
    if (keyspace.reclaimer().hasWork()) {
      keyspace.reclaimer().step();
      return true;
    }
    // Looking costs a visit to every database, so do it once a millisecond unless that finds some.
    if (nothingDueAt != keyspace.now() && expirer.sweepOnce()) {
      return true;
    }
    nothingDueAt = keyspace.now();
    return false;
  }

  private boolean evictOne(boolean needsRoom) {
    if (settings.evictionPolicy == EvictionPolicy.NOEVICTION
        || keyspace.isIngesting()
        || (!needsRoom && stuckAtWrite == recentWrites.count())) {
      return false;
    }
    if (allFreshAtWrite != recentWrites.count() && picker.evictOne(true)) {
      return true;
    }
    if (needsRoom && picker.evictOne(false)) {
      allFreshAtWrite = recentWrites.count();
      return true;
    }
    stuckAtWrite = recentWrites.count();
    return false;
  }
}
