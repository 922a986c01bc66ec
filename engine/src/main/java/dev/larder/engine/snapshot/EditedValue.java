package dev.larder.engine.snapshot;

import dev.larder.engine.rdb.RdbOutput;
import dev.larder.engine.rdb.Remainder;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;

/// Writes the rest of a large collection as it was, while its members change. Each is written by a
/// slice or just before its first change, whichever comes first, as the entries of a snapshot are.
final class EditedValue implements AutoCloseable {
  private final LongList members = new LongList();
  private final Remainder remainder;
  private final NameSet edited;

  EditedValue(Remainder remainder, Hasher hasher) {
    this.remainder = remainder;
    edited = new NameSet(hasher);
  }

  /// The memory that it takes, which grows with each member that is edited.
  long bytes() {
    return edited.bytes();
  }

  /// Hears that the member of that name may be about to come, change or go.
  void beforeEdit(Bytes name, RdbOutput out) {
    long member = edited.add(name) ? remainder.find(name) : Remainder.NONE;
    if (member != Remainder.NONE) {
      remainder.write(member, out);
    }
  }

  /// Tells whether more slices follow.
  boolean writeSlice(RdbOutput out) {
    boolean more = remainder.take(members.clear());
    for (int i = 0; i < members.size(); i++) {
      if (!edited.contains(remainder.name(members.get(i)))) {
        remainder.write(members.get(i), out);
      }
    }
    return more;
  }

  @Override
  public void close() {
    remainder.close();
    edited.close();
  }
}
