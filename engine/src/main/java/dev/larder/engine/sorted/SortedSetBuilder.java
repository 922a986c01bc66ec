package dev.larder.engine.sorted;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.NativeBuffer;
import dev.larder.store.ScoredList;
import dev.larder.store.index.KeyRecord;
import java.util.Arrays;

/// Gathers copies of members in any order, to sort them and perhaps store them as a new set.
/// Closing it empties it.
///
/// Members are known by their index. Fill it either through [#add] or through [#findOrAdd].
public final class SortedSetBuilder implements AutoCloseable {
  /// What [#find] gives for a missing name.
  static final int MISSING = -1;

  private static final int INITIAL_SLOTS = 64;

  private final SortedSetEditor editor;
  private final Hasher hasher;

  /// Each item is the offset of a [KeyRecord] in [#names].
  private final ScoredList members = new ScoredList();

  private final NativeBuffer names = new NativeBuffer();
  private final Bytes name = new Bytes();
  private final Bytes otherName = new Bytes();
  private final ScoredList.TieOrder byName;

  /// An open-addressed table. A slot has the high half of a hash over a member's index plus one.
  private long[] slots = new long[INITIAL_SLOTS];

  private int longestName;

  SortedSetBuilder(SortedSetEditor editor, Hasher hasher) {
    this.editor = editor;
    this.hasher = hasher;
    byName = (left, right) -> nameAt(left, name).compare(nameAt(right, otherName));
  }

  public int size() {
    return members.size();
  }

  /// Adds a name that the caller knows to be new.
  public void add(Bytes newName, double score) {
    long offset = names.size();
    KeyRecord.append(names, newName);
    members.add(score, offset);
    longestName = Math.max(longestName, newName.length());
  }

  /// The index of a name. If that is new, it is added with a score of NaN, which means "left out".
  public int findOrAdd(Bytes wanted) {
    long hash = hasher.hash(wanted);
    int slot = slotFor(hash, wanted);
    if (slots[slot] != 0) {
      return indexIn(slots[slot]);
    }
    add(wanted, Double.NaN);
    slots[slot] = (hash >>> Integer.SIZE << Integer.SIZE) + size();
    if (size() > slots.length / 2) {
      growTable();
    }
    return size() - 1;
  }

  public double score(int index) {
    return members.score(index);
  }

  public void setScore(int index, double score) {
    members.setScore(index, score);
  }

  /// Sorts the members, and stores them in place of whatever a key holds. With none, it removes the
  /// key.
  public void store(Database database, Key key, Event event) {
    sort();
    if (size() == 0) {
      database.remove(key);
    } else {
      editor.replace(database.values(), key, this);
      database.values().changed(key, event);
    }
  }

  @Override
  public void close() {
    members.clear();
    names.clear();
    longestName = 0;
    if (slots.length > INITIAL_SLOTS) {
      slots = new long[INITIAL_SLOTS];
    } else {
      Arrays.fill(slots, 0);
    }
  }

  /// The index of a name that [#findOrAdd] added, or [#MISSING].
  int find(Bytes wanted) {
    return indexIn(slots[slotFor(hasher.hash(wanted), wanted)]);
  }

  /// Drops the members that are left out, and gives the others their ranks as indexes.
  void sort() {
    members.removeUnscored();
    members.sort(byName);
  }

  Bytes name(int index) {
    return nameAt(members.item(index), name);
  }

  int longestName() {
    return longestName;
  }

  long nameBytes() {
    return names.size();
  }

  void free() {
    names.close();
  }

  private int slotFor(long hash, Bytes wanted) {
    int slot = home(hash);
    while (slots[slot] != 0
        && !((slots[slot] ^ hash) >>> Integer.SIZE == 0
            && name(indexIn(slots[slot])).contentEquals(wanted))) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private void growTable() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long word : old) {
      if (word != 0) {
        int slot = home(word);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = word;
      }
    }
  }

  private int home(long hash) {
    return (int) Math.unsignedMultiplyHigh(hash, slots.length);
  }

  private static int indexIn(long word) {
    return (int) word - 1;
  }

  private Bytes nameAt(long offset, Bytes view) {
    return KeyRecord.read(names.address() + offset, view);
  }
}
