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

  /// These bound the search when nearly every key is pinned: for any victim, and for a better one.
  private static final int MOST_SAMPLED_IN_VAIN = 16_384;

  private static final int MOST_SAMPLED_FOR_BETTER = 256;

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Usage usage;
  private final RecentWrites recentWrites;
  private final CandidatePool pool = new CandidatePool();
  private final LongList sample = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Key key;
  private final long[] hands;

  /// For each database, how many samples it is still owed.
  private final double[] credits;

  private EvictionPolicy policy = EvictionPolicy.NOEVICTION;
  private List<Glob> pinnedKeys = List.of();

  /// Samples that could have been victims, less those that evictions have used up.
  private long unspentSamples;

  private int writesSpared;

  VictimPicker(Keyspace keyspace, EngineSettings settings, Usage usage) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.usage = usage;
    recentWrites = usage.recentWrites();
    key = keyspace.newKey();
    hands = new long[keyspace.databaseCount()];
    credits = new double[keyspace.databaseCount()];
  }

  /// Takes up any change of the policy or of the pinned keys.
  @SuppressWarnings("ReferenceEquality")
  void adoptSettings() {
    if (policy != settings.evictionPolicy || pinnedKeys != settings.pinnedKeys) {
      policy = settings.evictionPolicy;
      pinnedKeys = settings.pinnedKeys;
      usage.rankBy(policy.order(), keyspace.allocator());
      pool.clear();
      unspentSamples = 0;
    }
  }

  /// The number of keys that the policy applies to, pinned or not.
  long eligibleKeys() {
    long keys = 0;
    for (int number = 0; number < hands.length; number++) {
      keys += eligibleKeys(keyspace.database(number));
    }
    return keys;
  }

  /// Evicts one key, and tells whether there was one to evict.
  boolean evictOne(boolean sparingRecentWrites) {
    int samples = usage.ranking().samplesPerEviction(settings.samples);
    do {
      if (unspentSamples < samples || pool.isEmpty()) {
        refill(samples, sparingRecentWrites);
        if (pool.isEmpty()) {
          return false;
        }
      }
    } while (!evictIfUnchanged(pool.take(), sparingRecentWrites));
    unspentSamples = Math.max(0, unspentSamples - samples);
    return true;
  }

  private boolean evictIfUnchanged(Candidate candidate, boolean sparingRecentWrites) {
    Database database = keyspace.database(candidate.database);
    long entry = candidate.entry;
    if (!database.holds(candidate.hash, entry)
        || Entry.lastUsed(entry) != candidate.lastUsed
        || Entry.deadline(entry) != candidate.deadline
        || key.moveToKeyOf(entry).hash() != candidate.hash
        || (sparingRecentWrites && recentWrites.includes(candidate.hash, writesSpared))) {
      return false;
    }
    usage.ranking().evicting(candidate.hash, entry);
    database.evict(key, entry);
    return true;
  }

  private void refill(int samples, boolean sparingRecentWrites) {
    long eligible = eligibleKeys();
    if (eligible == 0) {
      pool.clear();
      return;
    }
    int evictions = Math.clamp(eligible / KEYS_PER_BATCHED_EVICTION, 1, MOST_EVICTIONS_PER_REFILL);
    writesSpared = Math.clamp(eligible / KEYS_PER_WRITE_SPARED, 1, MOST_WRITES_SPARED);
    double share = Math.min(1, (double) evictions * samples / eligible);
    // Twice round, since the hands of databases that differ in size do not finish together.
    long limit = Math.min(2 * eligible + 8, MOST_SAMPLED_IN_VAIN);
    long sampled = 0;
    do {
      sampled += sampleDatabases(share, sparingRecentWrites);
    } while (sampled < limit
        && (pool.isEmpty() || (unspentSamples < samples && sampled < MOST_SAMPLED_FOR_BETTER)));
    unspentSamples = Math.min(unspentSamples, (long) evictions * samples);
  }

  /// Offers the pool a share of each database's keys, and returns how many that was.
  private int sampleDatabases(double share, boolean sparingRecentWrites) {
    int sampled = 0;
    for (int number = 0; number < hands.length; number++) {
      Database database = keyspace.database(number);
      long keys = eligibleKeys(database);
      credits[number] = Math.min(credits[number] + share * keys, (double) keys);
      if (credits[number] > 0) {
        sample(database, (int) Math.ceil(credits[number]));
        int offered = offerSample(number, sparingRecentWrites);
        // Looking at each key once pays off any debt.
        credits[number] = offered >= keys ? 0 : credits[number] - offered;
        sampled += offered;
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
    }
    prefetcher.load(sample);
  }

  /// Returns how many of the sample's keys the policy applies to.
  private int offerSample(int database, boolean sparingRecentWrites) {
    Ranking ranking = usage.ranking();
    int eligible = 0;
    for (int i = 0; i < sample.size(); i++) {
      long entry = sample.get(i);
      // The index also schedules a key without a deadline if part of its value has one.
      if (!policy.needsDeadline() || Entry.deadline(entry) != Deadline.NONE) {
        eligible++;
        long rank = ranking.rank(entry);
        if (!pool.wants(rank) || offer(rank, database, entry, sparingRecentWrites)) {
          unspentSamples++;
        }
      }
    }
    return eligible;
  }

  private boolean offer(long rank, int database, long entry, boolean sparingRecentWrites) {
    key.moveToKeyOf(entry);
    if (isPinned(key)
        || keyspace.foreignKeys().isArriving(entry)
        || (sparingRecentWrites && recentWrites.includes(key.hash(), writesSpared))) {
      return false;
    }
    pool.add(rank, database, entry, key.hash());
    return true;
  }

  private boolean isPinned(Key candidate) {
    for (int i = 0; i < pinnedKeys.size(); i++) {
      if (pinnedKeys.get(i).matches(candidate)) {
        return true;
      }
    }
    return false;
  }

  private long eligibleKeys(Database database) {
    return policy.needsDeadline() ? database.keysWithDeadline() : database.size();
  }
}
