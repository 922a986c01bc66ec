package dev.larder.engine.hash;

import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.resp.RespWriter;
import dev.larder.store.LongList;
import org.jspecify.annotations.Nullable;

/// Spells out changes to the hash at a request's first key, with absolute deadlines, and in
/// commands that a server without field deadlines knows wherever there are none.
final class FieldEffects {
  private FieldEffects() {}

  /// Starts an effect whose `count` names, each before its value, the caller then writes.
  static @Nullable RespWriter startSetting(Call call, int count, long deadlineOrKeep) {
    if (deadlineOrKeep == Deadline.NONE) {
      return start(call, "HSET", 2 * count);
    }
    boolean keeping = deadlineOrKeep == Deadline.KEEP;
    RespWriter effect = start(call, "HSETEX", (keeping ? 3 : 4) + 2 * count);
    if (effect != null) {
      effect.bulk(keeping ? "KEEPTTL" : "PXAT");
      if (!keeping) {
        effect.bulkDecimal(deadlineOrKeep);
      }
      startList(effect, count);
    }
    return effect;
  }

  /// The fields at `words` of the request were removed.
  static void removed(Call call, LongList words) {
    RespWriter effect = words.isEmpty() ? null : start(call, "HDEL", words.size());
    if (effect != null) {
      write(call, effect, words);
    }
  }

  /// The fields at `words` of the request were given a deadline, or [Deadline#NONE].
  static void deadlineSet(Call call, LongList words, long deadline) {
    if (words.isEmpty()) {
      return;
    }
    boolean none = deadline == Deadline.NONE;
    RespWriter effect =
        start(call, none ? "HPERSIST" : "HPEXPIREAT", (none ? 2 : 3) + words.size());
    if (effect != null) {
      if (!none) {
        effect.bulkDecimal(deadline);
      }
      startList(effect, words.size());
      write(call, effect, words);
    }
  }

  private static @Nullable RespWriter start(Call call, String command, int moreWords) {
    return call.values().effect(command, call.word(1), moreWords);
  }

  private static void startList(RespWriter effect, int count) {
    effect.bulk(FieldList.KEYWORD);
    effect.bulkDecimal(count);
  }

  private static void write(Call call, RespWriter effect, LongList words) {
    for (int i = 0; i < words.size(); i++) {
      effect.bulk(call.word((int) words.get(i)));
    }
  }
}
