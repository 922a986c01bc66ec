package dev.larder.engine.hash;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Event;
import dev.larder.store.LongList;
import org.jspecify.annotations.Nullable;

/// One request's giving of a deadline to some of its fields, which removes them if it is over.
/// Closing it reports the fields that were reached, so that a refusal of memory leaves no change
/// untold. The object is reused.
final class Retiming implements AutoCloseable {
  static final Event DEADLINE_SET = new Event("hexpire", 'h');
  private static final Event PERSISTED = new Event("hpersist", 'h');

  private final HashView hash;
  private final LongList words = new LongList();
  private @Nullable Call call;
  private long deadline;
  private boolean removing;

  Retiming(HashView hash) {
    this.hash = hash;
  }

  /// Begins on the hash that was just found to change.
  ///
  /// @param deadline [Deadline#NONE] to clear the fields' deadlines
  Retiming begin(Call call, long deadline) {
    boolean over = Timing.isOver(call, deadline);
    if (deadline != Deadline.NONE && !over) {
      hash.allowDeadlines();
    }
    return begin(call, deadline, over);
  }

  Retiming beginRemoval(Call call) {
    return begin(call, Deadline.NONE, true);
  }

  boolean isRemoving() {
    return removing;
  }

  /// Applies to `field`, which the request names at `word`, and tells whether that changed it.
  boolean apply(long field, int word) {
    if (removing) {
      hash.remove(requireNonNull(call).word(word));
    } else if (deadline != Deadline.NONE || hash.deadline(field) != Deadline.NONE) {
      hash.setDeadline(field, deadline);
    } else {
      return false;
    }
    words.add(word);
    return true;
  }

  @Override
  public void close() {
    if (removing) {
      FieldEffects.removed(requireNonNull(call), words);
      hash.finish(!words.isEmpty(), FieldWriteCommands.DELETED);
    } else {
      FieldEffects.deadlineSet(requireNonNull(call), words, deadline);
      hash.finish(!words.isEmpty(), deadline == Deadline.NONE ? PERSISTED : DEADLINE_SET);
    }
    words.clear();
  }

  private Retiming begin(Call call, long deadline, boolean removing) {
    this.call = call;
    this.deadline = deadline;
    this.removing = removing;
    return this;
  }
}
