package dev.larder.engine.insight;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.Tap;
import dev.larder.engine.keyspace.Tap.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/// A few hundred uses of keys from each of the last seconds: all of them on a quiet server, and on
/// a busy one a random few that each stand for many.
final class RecentUses {
  static final long WINDOW_MILLIS = 8000;

  private static final int CAPACITY = 4096;
  private static final int SAMPLES_PER_SECOND = 384;

  /// In a second that is busier than the last, the stride doubles after each so many more.
  private static final int SAMPLES_PER_DOUBLING = 64;

  /// A client's name may be of any length, and the ring would keep it after the client has gone.
  private static final int MOST_CLIENT_BYTES = 128;

  /// @param weight the number of uses that it stands for
  /// @param millisLeft as `PTTL` would give it now, had nothing happened to the key since
  record Sample(
      KeyName key,
      Use use,
      long weight,
      long ageMillis,
      long millisLeft,
      String address,
      String client) {}

  /// Reused, so that taking a sample allocates nothing once the ring is full.
  private static final class Slot {
    byte[] name = {};
    int nameBytes;
    int database;
    long hash;
    Use use = Use.HIT;
    long weight;
    long atMillis;
    long deadline;
    String address = "";
    String client = "";

    Sample toSample(long now) {
      String start = new String(name, 0, Math.min(nameBytes, Names.MOST_BYTES), ISO_8859_1);
      var key = new KeyName(database, hash, Names.marked(start, nameBytes));
      boolean isGone =
          use == Use.MISS || use == Use.REMOVAL || (deadline != Deadline.NONE && deadline < now);
      long millisLeft = isGone ? Names.GONE : Names.millisLeft(deadline, now);
      return new Sample(key, use, weight, now - atMillis, millisLeft, address, client);
    }
  }

  private final List<Slot> ring = new ArrayList<>();

  /// Its own, so that sampling leaves the engine's chances as they are.
  private final RandomGenerator random = new SplittableRandom(0);

  private final Tap tap;
  private final Sessions sessions;
  private int next;
  private long stride;
  private long gap;
  private int samplesThisSecond;
  private long usesThisSecond;

  RecentUses(Tap tap, Sessions sessions) {
    this.sessions = sessions;
    this.tap = tap;
  }

  void add(int database, Key key, Use use, long entry, long now) {
    if (next == ring.size()) {
      ring.add(new Slot());
    }
    Slot slot = ring.get(next);
    next = (next + 1) % CAPACITY;
    copyName(key, slot);
    slot.database = database;
    slot.hash = key.hash();
    slot.use = use;
    slot.weight = gap;
    slot.atMillis = now;
    slot.deadline = entry == Entry.ABSENT ? Deadline.NONE : Entry.deadline(entry);
    Session caller = use == Use.MISS ? sessions.caller() : null;
    slot.address = caller == null ? "" : caller.link.remoteAddress();
    slot.client =
        caller == null
            ? ""
            : caller.name.substring(0, Math.min(caller.name.length(), MOST_CLIENT_BYTES));

    usesThisSecond += gap;
    if (++samplesThisSecond > SAMPLES_PER_SECOND && samplesThisSecond % SAMPLES_PER_DOUBLING == 0) {
      stride = Math.min(2 * stride, Integer.MAX_VALUE);
    }
    pickNext();
  }

  void nextSecond() {
    stride = 1 + usesThisSecond / SAMPLES_PER_SECOND;
    samplesThisSecond = 0;
    usesThisSecond = 0;
    pickNext();
  }

  void restart() {
    ring.clear();
    next = 0;
    usesThisSecond = 0;
    nextSecond();
  }

  /// Oldest first.
  List<Sample> inWindow(long now) {
    var samples = new ArrayList<Sample>();
    for (int i = 0; i < ring.size(); i++) {
      Slot slot = ring.get((next + i) % ring.size());
      if (slot.atMillis <= now && now - slot.atMillis < WINDOW_MILLIS) {
        samples.add(slot.toSample(now));
      }
    }
    return samples;
  }

  /// A fixed gap could fall into step with a client's loop.
  private void pickNext() {
    gap = random.nextLong(1, 2 * stride);
    tap.pickAfter(gap);
  }

  private static void copyName(Key key, Slot slot) {
    int kept = Math.min(key.length(), Names.MOST_BYTES);
    if (slot.name.length < kept) {
      slot.name = new byte[Math.min(2 * kept, Names.MOST_BYTES)];
    }
    for (int i = 0; i < kept; i++) {
      slot.name[i] = (byte) key.at(i);
    }
    slot.nameBytes = key.length();
  }
}
