package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Recency;
import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import java.util.random.RandomGenerator;

/// Ranks a key by what keys of its heat and age have lately turned out to be worth.
///
/// So it acts like LRU where recency predicts use, like LFU where popularity does, and holds on to
/// part of a loop that does not fit. Its pace is set in turnovers: as many new keys as it holds.
final class AdaptiveRanking implements Ranking {
  private static final int HOTTEST = ReuseModel.HEATS - 1;

  /// How many new keys join the panel in a turnover. In a small cache all do.
  private static final int ENROLMENTS_PER_TURNOVER = Panel.SEATS / 4;

  /// A revision takes some 100 microseconds.
  private static final int ENROLMENTS_PER_REVISION = 128;

  /// Evidence loses half its weight in a turnover.
  private static final double KEPT_PER_REVISION =
      Math.pow(0.5, (double) ENROLMENTS_PER_REVISION / ENROLMENTS_PER_TURNOVER);

  /// Uses closer together than this share of the number of keys are one burst, such as the commands
  /// that build a value, and say nothing of its popularity.
  private static final int BURSTS_PER_TURNOVER = 64;

  private final Recency recency;
  private final RandomGenerator random;
  private final Ghosts ghosts;
  private final ReuseModel model = new ReuseModel();
  private final Panel panel = new Panel(model);
  private long keys;
  private long burstTicks;
  private long enrolments;

  AdaptiveRanking(Recency recency, Allocator allocator, RandomGenerator random) {
    this.recency = recency;
    this.random = random;
    ghosts = new Ghosts(allocator);
  }

  /// The bits of positive floats sort as the floats do. Of two equal keys, the older goes first.
  @Override
  public long rank(long entry) {
    long lastUsed = recency.lastUsed(entry);
    float worth = model.worth(heat(entry), recency.now() - lastUsed);
    return ((long) Float.floatToRawIntBits(worth) << Integer.SIZE) + lastUsed;
  }

  /// A worthless new key stays until it is sampled, so sampling faster leaves more room for others.
  @Override
  public int samplesPerEviction(int configured) {
    return configured + configured / 2;
  }

  @Override
  public int heatOfNew(long hash) {
    int earlier = ghosts.remove(hash);
    int heat = earlier == Ghosts.UNKNOWN ? 0 : Math.min(earlier + 1, HOTTEST);
    panel.noteUse(hash, heat, recency.now());
    if (keys > 0 && random.nextDouble() * keys < ENROLMENTS_PER_TURNOVER) {
      enrol(hash, heat);
    }
    return heat;
  }

  @Override
  public void addReadsOfNew(long hash, LongList addresses) {
    ghosts.addAddress(hash, addresses);
  }

  @Override
  public int heatAfterUse(long hash, long entry) {
    boolean inBurst = recency.now() - recency.lastUsed(entry) < burstTicks;
    int heat = inBurst ? heat(entry) : Math.min(heat(entry) + 1, HOTTEST);
    panel.noteUse(hash, heat, recency.now());
    return heat;
  }

  @Override
  public void evicting(long hash, long entry) {
    ghosts.add(hash, heat(entry));
  }

  @Override
  public void fitTo(long evictableKeys) {
    keys = evictableKeys;
    burstTicks = recency.ticksIn(keys / BURSTS_PER_TURNOVER);
    ghosts.fitTo(keys);
  }

  @Override
  public void close() {
    ghosts.close();
  }

  private void enrol(long hash, int heat) {
    panel.enrol(hash, heat, recency.now());
    if (++enrolments % ENROLMENTS_PER_REVISION == 0) {
      panel.reportIdleness(recency.now());
      model.revise();
      model.fade(KEPT_PER_REVISION);
    }
  }

  /// An LFU policy may have left more.
  private static int heat(long entry) {
    return Math.min(Entry.heat(entry), HOTTEST);
  }
}
