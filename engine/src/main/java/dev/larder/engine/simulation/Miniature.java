package dev.larder.engine.simulation;

import dev.larder.engine.eviction.Evictor;
import dev.larder.engine.eviction.Usage;
import dev.larder.engine.expiry.Expirer;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.KeyspaceListener;
import dev.larder.engine.keyspace.Recency;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.Hasher;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.util.SplittableRandom;

/// A cache of numbered keys that evicts as a server would. Each key has a weight in place of a
/// value, and the weights are what must fit.
public final class Miniature implements AutoCloseable {
  /// The lifetime of a key without a deadline.
  public static final long FOREVER = 0;

  private final NativeBuffer name = new NativeBuffer();
  private final Keyspace keyspace;
  private final Database database;
  private final Evictor evictor;
  private final Key key;
  private final long capacity;
  private final int[] weights;
  private long weight;
  private boolean hasBeenFull;

  /// @param tuning gives the number of samples and the LFU settings
  /// @param keys one more than the highest key
  /// @param seed decides the keys' hashes, and so the order in which they are sampled
  public Miniature(Tuning tuning, EvictionPolicy policy, long capacity, int keys, long seed) {
    this.capacity = capacity;
    weights = new int[keys];
    EngineSettings settings = tuning.withoutLimit(policy);
    var random = new SplittableRandom(seed);
    var recency = new Recency();
    var usage = new Usage(settings, recency, random);
    keyspace = new Keyspace(1, new Hasher(random), recency, usage, () -> 0);
    keyspace.setTime(0);
    keyspace.listen(new Departures());
    database = keyspace.database(0);
    evictor = new Evictor(keyspace, settings, usage, new Expirer(keyspace, settings));
    key = keyspace.newKey();
    name.extend(Integer.BYTES);
  }

  public void setTime(long millis) {
    keyspace.setTime(millis);
  }

  /// Tells whether it was a hit.
  public boolean read(int number) {
    makeRoom();
    return database.read(keyOf(number)) != Entry.ABSENT;
  }

  /// Stores a key, unless the policy can make no room.
  public void write(int number, int newWeight, long lifetimeMillis) {
    if (makeRoom()) {
      long deadline = lifetimeMillis == FOREVER ? Deadline.NONE : keyspace.now() + lifetimeMillis;
      database.strings().put(keyOf(number), key, deadline);
      weigh(number, newWeight);
    }
  }

  public void remove(int number) {
    database.remove(keyOf(number));
  }

  public boolean contains(int number) {
    return database.contains(keyOf(number));
  }

  /// Until it has been, neither the policy nor more room would have changed anything.
  public boolean hasBeenFull() {
    return hasBeenFull;
  }

  @Override
  public void close() {
    evictor.close();
    keyspace.close();
    name.close();
  }

  private boolean makeRoom() {
    evictor.admit(false);
    while (weight > capacity) {
      hasBeenFull = true;
      if (!evictor.freeSomething()) {
        return false;
      }
    }
    return true;
  }

  private Key keyOf(int number) {
    Memory.putInt(name.address(), number);
    return key.moveTo(name.address(), Integer.BYTES, Key.UNHASHED);
  }

  private void weigh(int number, int newWeight) {
    weight += newWeight - weights[number];
    weights[number] = newWeight;
  }

  /// Any change takes a key's weight off. A write then puts the new one on.
  private final class Departures implements KeyspaceListener {
    @Override
    public void changed(int unused, Key changed, Event event) {
      weigh(Memory.getInt(changed.address()), 0);
    }

    @Override
    public void replaced(int unused) {}
  }
}
