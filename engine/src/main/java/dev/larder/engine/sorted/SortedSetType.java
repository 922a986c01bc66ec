package dev.larder.engine.sorted;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.ValueType;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import java.util.StringJoiner;

/// The keyspace's side of sorted sets. It has views of its own, since a command may replace or
/// expire one set while it reads another.
final class SortedSetType implements ValueType {
  private final View view;
  private final LargeSortedSet duplicate;
  private final Runnable onClose;

  SortedSetType(Keyspace keyspace, Runnable onClose) {
    this.onClose = onClose;
    view = new View(keyspace);
    duplicate = new LargeSortedSet(keyspace.allocator(), keyspace.hasher());
  }

  @Override
  public TypeCode code() {
    return TypeCode.SORTED_SET;
  }

  @Override
  public String encoding(long entry) {
    return Entry.ownsBlocks(entry) ? "skiplist" : "listpack";
  }

  @Override
  public String describe(long entry) {
    SortedSet set = view.moveTo(entry);
    LongList members = set.collectAll(new LongList());
    var text = new StringJoiner(", ");
    for (int i = 0; i < members.size(); i++) {
      Bytes name = set.name(members.get(i));
      // Adding zero drops the sign of a negative one, which only a large set keeps.
      text.add(name.length() + ":" + name + " " + (set.score(members.get(i)) + 0.0));
    }
    return text.toString();
  }

  @Override
  public long ownedBytes(long root) {
    return view.large.moveTo(root).ownedBytes();
  }

  @Override
  public void duplicate(long root, long copy) {
    Memory.fill(copy, LargeSortedSet.ROOT_BYTES, 0);
    duplicate.moveTo(copy).copy(view.large.moveTo(root));
  }

  @Override
  public long release(long root, long cursor) {
    return view.large.moveTo(root).release(cursor);
  }

  @Override
  public long relocate(long root, long cursor) {
    return view.large.moveTo(root).relocate(cursor);
  }

  @Override
  public boolean addReads(long root, long hash, int step, LongList lines) {
    return view.large.moveTo(root).index().addReads(hash, step, lines);
  }

  @Override
  public void close() {
    view.close();
    onClose.run();
  }
}
