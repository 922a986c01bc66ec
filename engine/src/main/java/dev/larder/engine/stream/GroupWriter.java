package dev.larder.engine.stream;

import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbOutput;
import dev.larder.store.Allocator;
import java.util.function.LongConsumer;

/// Writes a stream's consumer groups in RDB. Each lists its pending entries, and then its consumers
/// with the ids of theirs.
///
/// All of that is one row of items, each a heading or a pending entry, and a slice is a stretch of
/// the row.
final class GroupWriter {
  private static final int LEAST_ITEMS_PER_SLICE = Codec.SLICE_BYTES / Pending.BYTES;

  private final GroupView group;

  /// The number of the next item, and of those at which the slice starts and ends.
  private long next;

  private long start;
  private long end;

  GroupWriter(Allocator allocator) {
    group = new GroupView(allocator);
  }

  /// Writes the slice after the first `written` items. Returns how many are written then, or
  /// [Codec#START] if all are.
  long write(StreamView stream, long written, RdbOutput out) {
    next = 0;
    start = written;
    // Each slice counts its way past the headings, so it takes enough items to pay for that.
    end = start + LEAST_ITEMS_PER_SLICE + 2 * headings(stream);
    if (passHeading()) {
      out.number(stream.groups.size());
    }
    for (long rank = 0; rank < stream.groups.size(); rank++) {
      writeGroup(stream.groups, stream.groups.at(rank), out);
    }
    return next <= end ? Codec.START : end;
  }

  private long headings(StreamView stream) {
    long headings = 0;
    for (long rank = 0; rank < stream.groups.size(); rank++) {
      headings += 1 + group.moveTo(stream.groups.at(rank)).consumers.size();
    }
    return headings;
  }

  private void writeGroup(NameTree groups, long item, RdbOutput out) {
    group.moveTo(item);
    if (passHeading()) {
      out.string(groups.name(item));
      group.lastId().write(out);
      out.number(group.entriesRead());
      out.number(group.pending.size());
    }
    passEntries(
        group.pending,
        pending -> {
          StreamId.at(pending).writeFixed(out);
          out.int64(Pending.deliveredAt(pending));
          out.number(Pending.deliveries(pending));
        });
    if (passHeading()) {
      out.number(group.consumers.size());
    }
    for (long rank = 0; rank < group.consumers.size(); rank++) {
      writeConsumer(group.consumers.at(rank), out);
    }
  }

  private void writeConsumer(long consumer, RdbOutput out) {
    IdTree owned = group.pendingOf(consumer);
    if (passHeading()) {
      out.string(group.consumers.name(consumer));
      out.int64(Member.seenAt(consumer));
      if (out.formFor(Form.STREAM_3) == Form.STREAM_3) {
        out.int64(Member.activeAt(consumer));
      }
      out.number(owned.size());
    }
    passEntries(owned, pending -> StreamId.at(pending).writeFixed(out));
  }

  /// Tells whether it is in the slice.
  private boolean passHeading() {
    long heading = next++;
    return heading >= start && heading < end;
  }

  /// Gives `writer` those that are in the slice.
  private void passEntries(IdTree entries, LongConsumer writer) {
    long first = Math.max(0, start - next);
    long last = Math.min(entries.size(), end - next);
    for (long rank = first; rank < last; rank++) {
      writer.accept(rank == first ? entries.at(rank) : entries.next());
    }
    next += entries.size();
  }
}
