package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Recency;
import dev.larder.engine.keyspace.UsageModel;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.random.RandomGenerator;

/// Follows the use of keys on behalf of the eviction policy in force.
public final class Usage implements UsageModel {
  private static final int WRITE_STAMPS = 1 << 14;

  private final EngineSettings settings;
  private final Recency recency;
  private final RandomGenerator random;
  private final FrequencyRanking frequency;

  /// By hash, the number of the last writing command. Keys that share a stamp only spare each
  /// other.
  private final short[] writeStamps = new short[WRITE_STAMPS];

  private long writingCommands = Short.MAX_VALUE;
  private boolean commandHasWritten;
  private EvictionPolicy policy;
  private Ranking ranking;

  public Usage(EngineSettings settings, Recency recency, RandomGenerator random) {
    this.settings = settings;
    this.recency = recency;
    this.random = random;
    frequency = new FrequencyRanking(recency, settings, random);
    policy = settings.evictionPolicy;
    ranking = newRanking();
  }

  @Override
  public int heatOfNew(long hash) {
    return ranking().heatOfNew(hash);
  }

  @Override
  public int heatAfterUse(long hash, long entry) {
    return ranking().heatAfterUse(hash, entry);
  }

  @Override
  public void written(long hash) {
    if (!commandHasWritten) {
      commandHasWritten = true;
      writingCommands++;
    }
    if (settings.maxMemoryBytes != 0) {
      writeStamps[stampIndex(hash)] = (short) writingCommands;
    }
  }

  /// The counter that the LFU policies rank by.
  public int frequency(long entry) {
    return frequency.frequency(entry);
  }

  void nextCommand() {
    commandHasWritten = false;
  }

  long writingCommands() {
    return writingCommands;
  }

  /// Whether one of the last `commands` that wrote anything may have written this key.
  boolean isWrittenWithin(long hash, int commands) {
    return ((writingCommands - writeStamps[stampIndex(hash)]) & 0xFFFF) < commands;
  }

  Ranking ranking() {
    if (policy != settings.evictionPolicy) {
      policy = settings.evictionPolicy;
      ranking = newRanking();
    }
    return ranking;
  }

  private Ranking newRanking() {
    return switch (policy.order()) {
      case RECENCY -> recency::lastUsed;
      case FREQUENCY -> frequency;
      case DEADLINE -> Entry::deadline;
      case RANDOM -> _ -> random.nextLong();
    };
  }

  private static int stampIndex(long hash) {
    return (int) hash & (WRITE_STAMPS - 1);
  }
}
