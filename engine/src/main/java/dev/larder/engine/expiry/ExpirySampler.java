package dev.larder.engine.expiry;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.LongList;

/// `hz` times a second, checks a few keys with a deadline in each database, and goes on while over
/// a quarter of them had expired, for up to a quarter of the period.
///
/// The keys are the next ones in hash order, which is a random order that repeats none.
final class ExpirySampler {
  private static final int KEYS_PER_SLICE = 1000;

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final long[] cursors;
  private final LongList sample = new LongList();
  private int database;
  private int databasesLeft;
  private long cycleStartedAt;

  /// The keys, and parts of keys, that the last sample removed.
  private int removed;

  ExpirySampler(Keyspace keyspace, EngineSettings settings) {
    this.keyspace = keyspace;
    this.settings = settings;
    cursors = new long[keyspace.databaseCount()];
  }

  long work() {
    long now = keyspace.now();
    long periodMillis = 1000 / settings.hz;
    if (Math.abs(now - cycleStartedAt) >= periodMillis) {
      cycleStartedAt = now;
      databasesLeft = keyspace.databaseCount();
    }
    for (int budget = KEYS_PER_SLICE;
        databasesLeft > 0;
        budget -= 1 + Math.max(sample.size(), removed)) {
      if (budget <= 0) {
        return now;
      }
      boolean outOfTime = now - cycleStartedAt > periodMillis / 4;
      if (outOfTime || !sampleFindsManyExpired()) {
        // Also when out of time, so that a backlog in one database cannot starve the others.
        database = (database + 1) % keyspace.databaseCount();
        databasesLeft = outOfTime ? 0 : databasesLeft - 1;
      }
    }
    return cycleStartedAt + periodMillis;
  }

  private boolean sampleFindsManyExpired() {
    Database current = keyspace.database(database);
    int wanted = (int) Math.min(settings.samples, timedKeys(current));
    int expired = 0;
    int checked = 0;
    sample.clear();
    removed = 0;
    while (checked < wanted && timedKeys(current) > 0) {
      cursors[database] =
          current.walker().sampleScheduled(cursors[database], wanted - checked, sample);
      for (; checked < sample.size(); checked++) {
        int went = current.reclaim(sample.get(checked));
        removed += went;
        expired += Math.min(went, 1);
      }
    }
    return expired * 4 > checked;
  }

  private static long timedKeys(Database database) {
    return Math.max(database.keysWithDeadline(), database.keysWithPartsDue());
  }
}
