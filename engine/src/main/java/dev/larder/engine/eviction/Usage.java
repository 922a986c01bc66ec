package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Recency;
import dev.larder.engine.keyspace.UsageModel;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy.Order;
import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import java.util.random.RandomGenerator;

/// Follows the use of keys on behalf of the eviction policy in force.
public final class Usage implements UsageModel {
  private final Recency recency;
  private final RandomGenerator random;
  private final FrequencyRanking frequency;
  private final RecentWrites recentWrites = new RecentWrites();
  private Order order = Order.RECENCY;
  private Ranking ranking;

  public Usage(EngineSettings settings, Recency recency, RandomGenerator random) {
    this.recency = recency;
    this.random = random;
    frequency = new FrequencyRanking(recency, settings, random);
    ranking = recency::lastUsed;
  }

  @Override
  public int heatOfNew(long hash) {
    return ranking.heatOfNew(hash);
  }

  @Override
  public void addReadsOfNew(long hash, LongList addresses) {
    ranking.addReadsOfNew(hash, addresses);
  }

  @Override
  public int heatAfterUse(long hash, long entry) {
    return ranking.heatAfterUse(hash, entry);
  }

  @Override
  public void written(long hash) {
    recentWrites.add(hash);
  }

  /// The counter that the LFU policies rank by.
  public int frequency(long entry) {
    return frequency.frequency(entry);
  }

  RecentWrites recentWrites() {
    return recentWrites;
  }

  Ranking ranking() {
    return ranking;
  }

  void rankBy(Order newOrder, Allocator allocator) {
    if (newOrder == order) {
      return;
    }
    order = newOrder;
    ranking.close();
    ranking =
        switch (order) {
          case RECENCY -> recency::lastUsed;
          case FREQUENCY -> frequency;
          case DEADLINE -> Entry::deadline;
          case RANDOM -> _ -> random.nextLong();
          case WORTH -> new AdaptiveRanking(recency, allocator, random);
        };
  }
}
