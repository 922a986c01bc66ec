package dev.larder.engine.sorted;

import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;

/// Gives members their scores, under the conditions of one `ZADD` or `GEOADD`, and counts what came
/// of it.
public final class Additions {
  private boolean mayAdd;
  private boolean mayRaise;
  private boolean mayLower;
  private long added;
  private long changed;

  /// Starts a command, in which everything is allowed.
  public void reset() {
    allow(true, true, true);
    added = 0;
    changed = 0;
  }

  public void allow(boolean adding, boolean raising, boolean lowering) {
    mayAdd = adding;
    mayRaise = raising;
    mayLower = lowering;
  }

  /// Gives each occurrence of `names` a score. The list holds their raw bits.
  public void putAll(Call call, SortedSetEditor editor, BytesArg names, LongList scores) {
    if (mayAdd || editor.set().size() > 0) {
      editor.expect(scores.size());
    }
    for (int i = 0; i < scores.size(); i++) {
      if (i > 0) {
        call.markApplied(names, i - 1);
      }
      Bytes name = call.get(names, i);
      put(editor, editor.set().find(name), name, Double.longBitsToDouble(scores.get(i)));
    }
  }

  public long count(boolean withChanged) {
    return withChanged ? added + changed : added;
  }

  /// Returns the new score, or NaN if a condition stood in the way.
  double increment(SortedSetEditor editor, Bytes name, double amount) {
    long member = editor.set().find(name);
    double score = member == SortedSet.NONE ? amount : editor.set().score(member) + amount;
    if (Double.isNaN(score) && (mayRaise || mayLower)) {
      throw new CommandException("resulting score is not a number (NaN)");
    }
    return put(editor, member, name, score) ? score : Double.NaN;
  }

  /// Tells whether the conditions were met.
  boolean put(SortedSetEditor editor, long member, Bytes name, double score) {
    if (member == SortedSet.NONE) {
      if (mayAdd) {
        editor.add(name, score);
        added++;
      }
      return mayAdd;
    }
    double old = editor.set().score(member);
    if (score == old) {
      return mayRaise && mayLower;
    }
    boolean allowed = score > old ? mayRaise : mayLower;
    if (allowed) {
      editor.rescore(member, name, score);
      changed++;
    }
    return allowed;
  }
}
