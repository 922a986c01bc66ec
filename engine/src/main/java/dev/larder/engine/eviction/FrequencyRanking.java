package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Recency;
import dev.larder.engine.settings.EngineSettings;
import java.util.random.RandomGenerator;

/// Redis's LFU. Heat is a counter that rises ever more seldom with use, and falls by one for every
/// `lfu-decay-time` minutes of rest. Of two equal keys, the longer unused goes first.
final class FrequencyRanking implements Ranking {
  /// Gives a new key the time to be used again.
  private static final int HEAT_OF_NEW = 5;

  private static final int HOTTEST = 255;
  private static final int TICK_BITS = 54;

  private final Recency recency;
  private final EngineSettings settings;
  private final RandomGenerator random;

  FrequencyRanking(Recency recency, EngineSettings settings, RandomGenerator random) {
    this.recency = recency;
    this.settings = settings;
    this.random = random;
  }

  @Override
  public long rank(long entry) {
    return ((long) frequency(entry) << TICK_BITS) + recency.lastUsed(entry);
  }

  @Override
  public int heatOfNew(long hash) {
    return HEAT_OF_NEW;
  }

  @Override
  public int heatAfterUse(long hash, long entry) {
    int heat = frequency(entry);
    double usesPerStep = (double) Math.max(0, heat - HEAT_OF_NEW) * settings.lfuLogFactor + 1;
    return heat < HOTTEST && random.nextDouble() * usesPerStep < 1 ? heat + 1 : heat;
  }

  int frequency(long entry) {
    if (settings.lfuDecayMinutes == 0) {
      return Entry.heat(entry);
    }
    long idleMinutes = recency.second() / 60 - recency.secondOf(recency.lastUsed(entry)) / 60;
    return idleMinutes <= 0
        ? Entry.heat(entry)
        : (int) Math.max(0, Entry.heat(entry) - idleMinutes / settings.lfuDecayMinutes);
  }
}
