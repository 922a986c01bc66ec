package dev.larder.engine.sorted;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Listpack;

/// Changes the sorted set at one key, making or unpacking it when need be. A change ends the life
/// of every handle, and either happens whole or, if memory is refused, not at all.
///
/// Closing the editor reports the changes, and removes the key if no member is left.
public final class SortedSetEditor implements AutoCloseable {
  private static final Event ZADD = new Event("zadd", 'z');

  private final View view;
  private final EngineSettings settings;
  private final NativeBuffer scratch = new NativeBuffer();
  private final PackedSortedSet.Block block = this::resizePack;
  private final Cell cell = new Cell();
  private SortedSet set;
  private Event event = ZADD;
  private boolean changed;

  SortedSetEditor(View view, EngineSettings settings) {
    this.view = view;
    this.settings = settings;
    set = view.moveTo(Entry.ABSENT);
  }

  SortedSetEditor open(Values values, Key key) {
    cell.moveTo(values, key, values.findToChange(key, TypeCode.SORTED_SET));
    set = view.moveTo(cell.entry());
    event = ZADD;
    changed = false;
    return this;
  }

  /// Names the change, if it is not a `zadd`.
  public SortedSetEditor reportingAs(Event newEvent) {
    event = newEvent;
    return this;
  }

  /// The set, until the next change.
  public SortedSet set() {
    return set;
  }

  /// Unpacks the set now if so many members are on their way.
  public void expect(long members) {
    if (set.isPacked() && members > settings.zsetMaxListpackEntries) {
      unpack();
    }
  }

  /// Adds a name that is not in the set.
  public void add(Bytes name, double score) {
    if (set.isPacked()
        && !fitsPacked(set.size() + 1, name.length(), (long) view.packed.bytes() + name.length())) {
      unpack();
    }
    if (set.isPacked()) {
      view.packed.add(name, score, block);
    } else {
      view.large.add(name, score);
    }
    changed = true;
  }

  /// Changes a member's score. `name` is its name, from outside the set.
  public void rescore(long member, Bytes name, double score) {
    if (set.isPacked()) {
      view.packed.rescore(member, name, score, block);
    } else {
      view.large.rescore(member, score);
    }
    changed = true;
  }

  public void remove(long member) {
    if (set.isPacked()) {
      view.packed.remove(member, 1, block);
    } else {
      view.large.remove(member);
    }
    changed = true;
  }

  /// If no member is left, only [#close] may follow.
  public void removeRange(long firstRank, long count) {
    if (count == 0) {
      return;
    }
    changed = true;
    if (count == set.size()) {
      // The keyspace frees a large set in slices.
      set = view.moveTo(Entry.ABSENT);
    } else if (set.isPacked()) {
      view.packed.remove(set.at(firstRank), count, block);
    } else {
      view.large.removeRange(firstRank, count);
    }
  }

  @Override
  public void close() {
    if (cell.entry() != Entry.ABSENT) {
      cell.finish(changed, event, set.size() == 0);
    }
  }

  /// Puts members that are in order in place of whatever a key holds, and reports nothing.
  void replace(Values values, Key key, SortedSetBuilder members) {
    cell.moveTo(values, key, Entry.ABSENT);
    if (!fitsPacked(members.size(), members.longestName(), members.nameBytes())) {
      LargeSortedSet large = newLargeSet();
      try {
        for (int i = 0; i < members.size(); i++) {
          large.append(members.name(i), members.score(i));
        }
      } catch (MemoryRefusedException e) {
        large.releaseAll();
        throw e;
      }
      install(large);
      return;
    }
    long pack = scratch.clear().extend(mostPackedBytes(members.size(), members.nameBytes()));
    Listpack.create(pack);
    PackedSortedSet packed = view.packed.moveTo(pack);
    for (int i = 0; i < members.size(); i++) {
      packed.append(members.name(i), members.score(i));
    }
    Memory.copy(pack, resize(packed.bytes()), packed.bytes());
    scratch.clear();
  }

  /// Gives a missing key an empty large set for the caller to fill, and reports nothing.
  LargeSortedSet openNewLarge(Values values, Key key) {
    open(values, key).unpack();
    return view.large;
  }

  void free() {
    scratch.close();
  }

  private boolean fitsPacked(long members, int longestName, long bytes) {
    return members <= settings.zsetMaxListpackEntries
        && longestName <= settings.zsetMaxListpackValue
        && mostPackedBytes(members, bytes) <= Cell.MOST_PACKED_BYTES;
  }

  private static long mostPackedBytes(long members, long nameBytes) {
    return Listpack.EMPTY_BYTES + nameBytes + members * PackedSortedSet.MAX_OVERHEAD_BYTES;
  }

  private void unpack() {
    LargeSortedSet large = newLargeSet();
    large.copy(view.packed);
    install(large);
  }

  /// A set whose root is in [#scratch], so that the key keeps its value until the new one is whole.
  private LargeSortedSet newLargeSet() {
    long root = scratch.clear().extendWithZeros(LargeSortedSet.ROOT_BYTES);
    return view.large.moveTo(root);
  }

  private void install(LargeSortedSet large) {
    try {
      Memory.copy(scratch.address(), resize(LargeSortedSet.ROOT_BYTES), LargeSortedSet.ROOT_BYTES);
    } catch (MemoryRefusedException e) {
      large.releaseAll();
      throw e;
    }
    cell.values().setOwnsBlocks(cell.entry(), true);
    set = view.moveTo(cell.entry());
  }

  private long resizePack(int bytes) {
    boolean missing = cell.entry() == Entry.ABSENT;
    long pack = resize(bytes);
    if (missing) {
      Listpack.create(pack);
    }
    return pack;
  }

  private long resize(int bytes) {
    if (cell.entry() == Entry.ABSENT) {
      cell.moveTo(cell.values().create(cell.key(), TypeCode.SORTED_SET, bytes));
    } else {
      cell.resize(bytes);
    }
    return cell.address();
  }
}
