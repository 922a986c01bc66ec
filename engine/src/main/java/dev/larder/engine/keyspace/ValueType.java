package dev.larder.engine.keyspace;

import dev.larder.store.LongList;

/// What the keyspace needs to know to keep values of one type. Each engine has one such object for
/// each type.
///
/// A small value lies whole in its entry. A large one [owns blocks][Entry#ownsBlocks]: its entry
/// holds a root that leads to them. The keyspace moves entries as plain bytes, so nothing may point
/// back into one. The methods that take a `root` are called only for values that own blocks, and
/// never during a command of the type.
public interface ValueType {
  /// Starts a walk through a value's blocks, and is returned when the walk is over.
  long START = 0;

  TypeCode code();

  /// As `OBJECT ENCODING` names it.
  String encoding(long entry);

  /// The content, as text that is equal for equal values however they were built.
  String describe(long entry);

  /// The bytes in a value's blocks. It may be estimated from a sample.
  default long ownedBytes(long root) {
    throw ownsNone();
  }

  /// Makes `copy`, which holds the same bytes as `root`, the root of blocks of its own. If memory
  /// is refused, it frees what it had made.
  default void duplicate(long root, long copy) {
    throw ownsNone();
  }

  /// Frees some tens of microseconds' worth of blocks, and returns the cursor to go on from.
  default long release(long root, long cursor) {
    throw ownsNone();
  }

  /// Passes some tens of microseconds' worth of blocks through the allocator's `relocate`, and
  /// returns the cursor to go on from. Between calls the value may change, or be replaced by
  /// another of its type.
  default long relocate(long root, long cursor) {
    throw ownsNone();
  }

  /// Removes some tens of microseconds' worth of a value's parts that are
  /// [due][Values#hasPartsDue], reports that, and returns their number.
  default int expireParts(Values values, Key key, long entry) {
    throw new IllegalStateException("A " + code().label() + " has no parts that expire");
  }

  /// For prefetching: adds the addresses that a lookup of the member with this hash will likely
  /// read at a step, from 0, and tells whether another step follows. Those of earlier steps are
  /// loaded.
  default boolean addReads(long root, long hash, int step, LongList lines) {
    return false;
  }

  /// Frees what the type holds for itself, once no values are left.
  default void close() {}

  private IllegalStateException ownsNone() {
    return new IllegalStateException("A " + code().label() + " owns no blocks");
  }
}
