package dev.larder.engine.eviction;

import dev.larder.engine.eviction.CandidatePool.Candidate;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.List;

/// Evicts the key that the policy likes least, of those that it has sampled.
final class VictimPicker {
  /// Sampling for several evictions at once lets the cache misses overlap.
  private static final int MOST_EVICTIONS_PER_REFILL = CandidatePool.CAPACITY / 2;

  private static final int KEYS_PER_BATCHED_EVICTION = 256;
  private static final int MOST_WRITES_SPARED = 1024;
  private static final int KEYS_PER_WRITE_SPARED = 256;

  /// Bounds the search for one victim when nearly every key is pinned.
  private static final int MOST_SAMPLED_IN_VAIN = 16_384;

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Usage usage;
  private final CandidatePool pool = new CandidatePool();
  private final LongList sample = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Key key;
  private final long[] hands;

  /// For each database, how many samples it is still owed.
  private final double[] credits;

  private EvictionPolicy policy;
  private List<Glob> pinnedKeys;
  private int evictionsUntilRefill;
  private int writesSpared;

  VictimPicker(Keyspace keyspace, EngineSettings settings, Usage usage) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.usage = usage;
    key = keyspace.newKey();
    hands = new long[keyspace.databaseCount()];
    credits = new double[keyspace.databaseCount()];
    policy = settings.evictionPolicy;
    pinnedKeys = settings.pinnedKeys;
  }

  /// Evicts one key, and tells whether there was one to evict.
  boolean evictOne(boolean sparingRecentWrites) {
    adoptSettings();
    long sampled = 0;
    while (true) {
      if (evictionsUntilRefill <= 0 || pool.isEmpty()) {
        long eligible = eligibleKeys();
        // Twice round, since the hands of databases that differ in size do not finish together.
        if (eligible == 0
            || (pool.isEmpty() && sampled >= Math.min(2 * eligible + 8, MOST_SAMPLED_IN_VAIN))) {
          return false;
        }
        sampled += refill(eligible, sparingRecentWrites);
      }
      if (!pool.isEmpty() && evictIfUnchanged(pool.take(), sparingRecentWrites)) {
        evictionsUntilRefill--;
        return true;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void adoptSettings() {
    if (policy != settings.evictionPolicy || pinnedKeys != settings.pinnedKeys) {
      policy = settings.evictionPolicy;
      pinnedKeys = settings.pinnedKeys;
      pool.clear();
    }
  }

  private boolean evictIfUnchanged(Candidate candidate, boolean sparingRecentWrites) {
    Database database = keyspace.database(candidate.database);
    long entry = candidate.entry;
    if (!database.holds(candidate.hash, entry)
        || Entry.lastUsed(entry) != candidate.lastUsed
        || Entry.deadline(entry) != candidate.deadline
        || key.moveToKeyOf(entry).hash() != candidate.hash
        || (sparingRecentWrites && usage.isWrittenWithin(candidate.hash, writesSpared))) {
      return false;
    }
    database.evict(entry);
    return true;
  }

  /// Samples each database in proportion to its size, and returns how many keys that was.
  private int refill(long eligible, boolean sparingRecentWrites) {
    evictionsUntilRefill =
        Math.clamp(eligible / KEYS_PER_BATCHED_EVICTION, 1, MOST_EVICTIONS_PER_REFILL);
    writesSpared = Math.clamp(eligible / KEYS_PER_WRITE_SPARED, 1, MOST_WRITES_SPARED);
    double share = Math.min(1, (double) evictionsUntilRefill * settings.samples / eligible);
    int sampled = 0;
    for (int number = 0; number < hands.length; number++) {
      Database database = keyspace.database(number);
      long keys = eligibleKeys(database);
      credits[number] = Math.min(credits[number] + share * keys, (double) keys);
      if (credits[number] > 0) {
        sample(database, (int) Math.ceil(credits[number]));
        credits[number] -= sample.size();
        sampled += sample.size();
        offerSample(number, sparingRecentWrites);
      }
    }
    return sampled;
  }

  private void sample(Database database, int wanted) {
    IndexWalker walker = database.walker();
    int number = database.number();
    sample.clear();
    while (sample.size() < wanted) {
      int missing = wanted - sample.size();
      hands[number] =
          policy.needsDeadline()
              ? walker.sampleScheduled(hands[number], missing, sample)
              : walker.sample(hands[number], missing, sample);
      if (policy.needsDeadline() && database.keysWithPartsDue() > 0) {
        // A hash is also scheduled when only its fields have deadlines.
        sample.retain(entry -> Entry.deadline(entry) != Deadline.NONE);
      }
    }
    prefetcher.load(sample);
  }

  private void offerSample(int database, boolean sparingRecentWrites) {
    Ranking ranking = usage.ranking();
    for (int i = 0; i < sample.size(); i++) {
      long entry = sample.get(i);
      long rank = ranking.rank(entry);
      if (pool.wants(rank)) {
        long hash = key.moveToKeyOf(entry).hash();
        if (!isPinned(key) && !(sparingRecentWrites && usage.isWrittenWithin(hash, writesSpared))) {
          pool.add(rank, database, entry, hash);
        }
      }
    }
  }

  private boolean isPinned(Key candidate) {
    for (int i = 0; i < pinnedKeys.size(); i++) {
      if (pinnedKeys.get(i).matches(candidate)) {
        return true;
      }
    }
    return false;
  }

  private long eligibleKeys() {
    long keys = 0;
    for (int number = 0; number < hands.length; number++) {
      keys += eligibleKeys(keyspace.database(number));
    }
    return keys;
  }

  private long eligibleKeys(Database database) {
    return policy.needsDeadline() ? database.keysWithDeadline() : database.size();
  }
}
