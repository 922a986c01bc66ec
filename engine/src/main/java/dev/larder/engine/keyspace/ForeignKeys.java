package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import java.util.BitSet;

/// The keys that a node of a cluster holds in slots that are not its shard's. No listing shows
/// them, and no notification tells of their coming and going.
///
/// Some may be arriving from the slots' owner, whose later effects rely on them. Those neither
/// expire nor are evicted here.
public final class ForeignKeys {
  private final BitSet slots = new BitSet();
  private final BitSet arriving = new BitSet();
  private final Bytes key = new Bytes();

  ForeignKeys() {}

  public void setSlots(BitSet foreign) {
    slots.clear();
    slots.or(foreign);
  }

  public void setArriving(BitSet newArriving) {
    arriving.clear();
    arriving.or(newArriving);
  }

  public boolean includes(long entry) {
    return isIn(slots, entry);
  }

  public boolean includes(Bytes name) {
    return !slots.isEmpty() && slots.get(Slots.of(name));
  }

  public boolean isArriving(long entry) {
    return isIn(arriving, entry);
  }

  public boolean anyArriving() {
    return !arriving.isEmpty();
  }

  private boolean isIn(BitSet set, long entry) {
    return !set.isEmpty() && set.get(Slots.of(Entry.key(entry, key)));
  }
}
