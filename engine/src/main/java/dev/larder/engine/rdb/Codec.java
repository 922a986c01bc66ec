package dev.larder.engine.rdb;

import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import java.util.Optional;

/// Writes and reads the values of one type.
public interface Codec {
  /// Starts a value, and is returned when all of it is written.
  long START = 0;

  /// About how much one call of [#write] should add.
  int SLICE_BYTES = 64 << 10;

  /// The form that [#write] gives a value.
  Form formOf(long entry);

  /// Writes a slice of a value, and returns the cursor to go on from. Between calls the value's
  /// blocks may move, but its content stays.
  long write(long entry, long cursor, RdbOutput out);

  /// Takes over from [#write] at a cursor that it has just given, if the value's members can be
  /// written in any order, and each without the others.
  default Optional<Remainder> remainder(long entry, long cursor) {
    return Optional.empty();
  }

  /// Gives a missing key the value that comes next, and reports nothing. An empty collection leaves
  /// the key missing. After a failure the key may hold a part, which the caller must remove.
  void read(Form form, RdbInput in, Values values, Key key);
}
