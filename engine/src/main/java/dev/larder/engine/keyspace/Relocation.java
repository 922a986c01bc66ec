package dev.larder.engine.keyspace;

import java.util.ArrayDeque;
import java.util.Queue;

/// One compaction's way through every entry, and through the blocks that their values own.
final class Relocation {
  /// A value whose blocks are yet to be visited. It is found again by its key, since it may change
  /// or go.
  private static final class Owner {
    final KeyName key;
    final TypeCode type;
    long cursor = ValueType.START;

    Owner(KeyName key, TypeCode type) {
      this.key = key;
      this.type = type;
    }
  }

  private final Keyspace keyspace;
  private final Pass pass;
  private final Queue<Owner> owners = new ArrayDeque<>();
  private final Key key;

  Relocation(Keyspace keyspace) {
    this.keyspace = keyspace;
    key = keyspace.newKey();
    pass =
        new Pass(
            keyspace,
            (database, cursor) ->
                database.table().relocate(cursor, entry -> relocate(database, entry)));
  }

  boolean isRunning() {
    return pass.isRunning() || !owners.isEmpty();
  }

  /// Takes up to `steps` steps, and tells whether there are more.
  boolean advance(int steps) {
    for (int i = 0; i < steps; i++) {
      if (owners.isEmpty()) {
        pass.advance(1);
      } else if (!relocateBlocks(owners.element())) {
        owners.remove();
      }
      if (!isRunning()) {
        return false;
      }
    }
    return true;
  }

  void abandon() {
    pass.abandon();
    owners.clear();
  }

  private long relocate(Database database, long entry) {
    if (Entry.ownsBlocks(entry)) {
      owners.add(
          new Owner(KeyName.of(database.number(), key.moveToKeyOf(entry)), Entry.type(entry)));
    }
    return keyspace.entries().relocate(entry);
  }

  private boolean relocateBlocks(Owner owner) {
    long entry = keyspace.peek(owner.key);
    if (entry == Entry.ABSENT || !Entry.is(entry, owner.type) || !Entry.ownsBlocks(entry)) {
      return false;
    }
    owner.cursor = keyspace.typeOf(entry).relocate(Entry.valueAddress(entry), owner.cursor);
    return owner.cursor != ValueType.START;
  }
}
