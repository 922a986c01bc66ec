package dev.larder.engine.stream;

import java.util.OptionalLong;

/// Works out how far a group has read, which deleted entries can make impossible to tell.
final class Progress {
  static final long UNKNOWN = -1;

  private Progress() {}

  /// A client may set a count to the greatest number, and a negative one would not replay.
  static long incremented(long count) {
    return count == Long.MAX_VALUE ? count : count + 1;
  }

  /// A group's count of entries read once it has been given `id`, the next in a stream that starts
  /// at `firstId`.
  static long afterReading(StreamView stream, StreamId firstId, GroupView group, StreamId id) {
    if (group.entriesRead() != UNKNOWN
        && !group.lastId().isBefore(firstId)
        && !hasGapFrom(stream, group.lastId())) {
      return incremented(group.entriesRead());
    }
    return stream.entriesAdded() == 0 ? group.entriesRead() : addedUpTo(stream, firstId, id);
  }

  /// The count of entries read up to `id`, for a snapshot from before groups kept one.
  static long estimate(StreamView stream, StreamId id) {
    return stream.length() == 0 ? stream.entriesAdded() : addedUpTo(stream, stream.firstId(), id);
  }

  /// The number of entries that a group has yet to be given, if that is known.
  static OptionalLong lag(StreamView stream, GroupView group) {
    if (stream.entriesAdded() == 0 || stream.length() == 0) {
      return OptionalLong.of(0);
    }
    StreamId firstId = stream.firstId();
    if (group.lastId().isBefore(firstId) && stream.maxDeletedId().isBefore(firstId)) {
      return OptionalLong.of(stream.length());
    }
    long read =
        group.entriesRead() != UNKNOWN && !hasGapFrom(stream, group.lastId())
            ? group.entriesRead()
            : addedUpTo(stream, firstId, group.lastId());
    return read == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(stream.entriesAdded() - read);
  }

  private static boolean hasGapFrom(StreamView stream, StreamId id) {
    return !stream.maxDeletedId().equals(StreamId.MIN) && !stream.maxDeletedId().isBefore(id);
  }

  /// For a stream that has entries.
  private static long addedUpTo(StreamView stream, StreamId firstId, StreamId id) {
    if (!id.equals(StreamId.MIN) && id.isBefore(stream.maxDeletedId())) {
      return UNKNOWN;
    }
    if (id.equals(stream.lastId())) {
      return stream.entriesAdded();
    }
    if (firstId.isBefore(id) || !stream.maxDeletedId().isBefore(firstId)) {
      return UNKNOWN;
    }
    return stream.entriesAdded() - stream.length() + (id.equals(firstId) ? 1 : 0);
  }
}
