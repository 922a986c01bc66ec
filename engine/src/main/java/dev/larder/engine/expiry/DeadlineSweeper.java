package dev.larder.engine.expiry;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.SliceTimer;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;

/// Removes keys at their deadline, by sweeping the index segments that its tree shows to be due.
///
/// It goes round the databases in hash order and rests between rounds, longer after a long one. So
/// when keys expire all the time, each sweep of a segment finds several.
final class DeadlineSweeper {
  /// Removing a key, or a part of one, costs 1.
  private static final int COST_PER_SLICE = 2000;

  private static final int COST_PER_SEGMENT = 4;
  private static final int SEGMENTS_PER_MILLI_OF_REST = 256;
  private static final int LONGEST_REST_MILLIS = 20;

  private final Keyspace keyspace;
  private final LongList due = new LongList();
  private int database;
  private long cursor = IndexWalker.START;
  private long segmentsThisRound;
  private long restingUntil;

  /// By the last step.
  private int removed;

  DeadlineSweeper(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  long work() {
    long now = keyspace.now();
    if (now < restingUntil && restingUntil <= now + LONGEST_REST_MILLIS) {
      return restingUntil;
    }
    SliceTimer timer = keyspace.sliceTimer();
    timer.reset();
    for (int budget = COST_PER_SLICE; budget > 0; budget -= COST_PER_SEGMENT + removed) {
      if (!step()) {
        restingUntil =
            now + Math.min(segmentsThisRound / SEGMENTS_PER_MILLI_OF_REST, LONGEST_REST_MILLIS);
        segmentsThisRound = 0;
        return Math.max(restingUntil, earliestExpiry());
      }
      if (timer.isUp()) {
        break;
      }
    }
    return now;
  }

  boolean sweepOnce() {
    if (earliestExpiry() > keyspace.now()) {
      return false;
    }
    step();
    return true;
  }

  /// Sweeps the round's next due segment, and tells whether the round goes on.
  private boolean step() {
    while (keyspace.database(database).earliestExpiry() > keyspace.now()) {
      if (!nextDatabase()) {
        return false;
      }
    }
    Database current = keyspace.database(database);
    cursor = current.walker().collectDue(cursor, keyspace.now(), due.clear());
    removed = 0;
    for (int i = 0; i < due.size(); i++) {
      if (removed < COST_PER_SLICE) {
        removed += Math.max(1, current.reclaim(due.get(i)));
      } else {
        current.postpone(due.get(i));
      }
    }
    segmentsThisRound++;
    return cursor != IndexWalker.START || nextDatabase();
  }

  private boolean nextDatabase() {
    cursor = IndexWalker.START;
    database = database + 1 == keyspace.databaseCount() ? 0 : database + 1;
    return database != 0;
  }

  private long earliestExpiry() {
    long earliest = Long.MAX_VALUE;
    for (int number = 0; number < keyspace.databaseCount(); number++) {
      earliest = Math.min(earliest, keyspace.database(number).earliestExpiry());
    }
    return earliest;
  }
}
