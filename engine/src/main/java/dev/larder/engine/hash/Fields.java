package dev.larder.engine.hash;

import dev.larder.engine.collection.Members;
import dev.larder.store.Bytes;
import dev.larder.store.NativeBuffer;

/// One way of keeping a hash's fields, expired ones too. Bytes that are passed in must not lie in
/// the hash.
sealed interface Fields extends Members permits PackedFields, TableFields {
  /// The field that a failed lookup gives.
  long ABSENT = 0;

  long find(Bytes name);

  /// A field's value, until this method or [#name] is next called.
  Bytes value(long field);

  long deadline(long field);

  /// Tells whether the field is new. If memory is refused, nothing has changed.
  boolean put(Bytes name, Bytes value, long deadlineOrKeep);

  void setDeadline(long field, long deadline);

  boolean remove(Bytes name);

  /// No field is [due][Deadline#dueAt] before this time.
  long earliestDue();

  /// Appends the names of some fields that are due by `now` as [KeyRecord]s, and returns their
  /// number. The caller must remove each.
  int collectDue(long now, NativeBuffer names);

  /// The number of fields that are due by `now`, which stay as they are.
  long countDue(long now);
}
