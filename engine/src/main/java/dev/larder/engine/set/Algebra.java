package dev.larder.engine.set;

import dev.larder.engine.collection.Members;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/// Intersections, unions and differences of sets, none of which is missing.
final class Algebra {
  /// Adding or removing a member costs about as much as looking for this many.
  private static final int EDIT_COST = 2;

  private final LongList members = new LongList();

  /// Passes the members that all `sets` share to `sink`, some at a time, until they come to
  /// `limit`. They are members of the first set, once the list has been sorted here by size.
  ///
  /// @return their number, up to `limit`
  long intersect(List<SetView> sets, long limit, Consumer<LongList> sink) {
    sets.sort(Comparator.comparingLong(SetView::size));
    return sift(sets, true, limit, sink);
  }

  /// Passes the members of the first set that no other has to `sink`, some at a time.
  void subtract(List<SetView> sets, Consumer<LongList> sink) {
    // The biggest rule out the most, and spare the others from looking.
    sets.subList(1, sets.size()).sort(Comparator.comparingLong(SetView::size).reversed());
    sift(sets, false, Long.MAX_VALUE, sink);
  }

  /// Fills an empty draft with the members of all `sets`.
  void unite(List<SetView> sets, DraftSet result) {
    SetView largest = result;
    for (SetView set : sets) {
      largest = set.size() > largest.size() ? set : largest;
    }
    boolean copying = largest.form() == SetView.TABLE && result.callsForTable(largest.size());
    if (copying) {
      result.copyTable(largest);
    }
    for (SetView set : sets) {
      if (!copying) {
        forEachName(set, result::add);
      } else if (set.address() != largest.address()) {
        sift(
            List.of(set, result),
            false,
            Long.MAX_VALUE,
            missing -> forEachName(set, missing, result::add));
      }
    }
  }

  /// Whether taking the others' members from a copy of the first beats [#subtract].
  static boolean isCheaperToRemove(List<SetView> sets) {
    return sets.getFirst().size() * (sets.size() - 1) > EDIT_COST * totalSize(sets);
  }

  static long totalSize(List<SetView> sets) {
    long size = 0;
    for (SetView set : sets) {
      size += set.size();
    }
    return size;
  }

  void forEachName(SetView set, Consumer<Bytes> action) {
    long cursor = Members.START;
    do {
      cursor = set.scan(cursor, Members.STEP, members.clear());
      forEachName(set, members, action);
    } while (cursor != Members.START);
  }

  static void forEachName(SetView set, LongList members, Consumer<Bytes> action) {
    for (int i = 0; i < members.size(); i++) {
      action.accept(set.name(members.get(i)));
    }
  }

  private long sift(List<SetView> sets, boolean shared, long limit, Consumer<LongList> sink) {
    SetView first = sets.getFirst();
    long count = 0;
    long cursor = Members.START;
    do {
      cursor = first.scan(cursor, Math.min(limit, Members.STEP), members.clear());
      for (int i = 1; i < sets.size() && !members.isEmpty(); i++) {
        SetView other = sets.get(i);
        if (other.address() != first.address()) {
          other.sift(first, members, shared);
        } else if (!shared) {
          members.clear();
        }
      }
      count += members.size();
      sink.accept(members);
    } while (cursor != Members.START && count < limit);
    return Math.min(count, limit);
  }
}
