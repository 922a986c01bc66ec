package dev.larder.engine.hash;

import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.resp.RespWriter;
import dev.larder.store.LongList;
import org.jspecify.annotations.Nullable;

/// Spells out changes to the hash at a request's first key, with absolute deadlines, and in
/// commands that Redis 7.4 knows. Where there are no deadlines, so does a server without them.
final class FieldEffects {
  private FieldEffects() {}

  /// Starts an effect whose `count` names, each before its value, the caller then writes. It takes
  /// their deadlines away: see [#restateDeadlines].
  static @Nullable RespWriter startSetting(Call call, int count) {
    return start(call, "HSET", 2 * count);
  }

  /// Gives back their deadlines to the fields that have just been set, which are at every second
  /// word from `first` up to `end`.
  static void restateDeadlines(Call call, HashView hash, int first, int end) {
    LongList alike = call.scratchList();
    long shared = Deadline.NONE;
    for (int word = first; word < end; word += 2) {
      long deadline = hash.deadline(hash.find(call.word(word)));
      if (deadline != shared) {
        deadlineSet(call, alike, shared);
        alike.clear();
        shared = deadline;
      }
      if (deadline != Deadline.NONE) {
        alike.add(word);
      }
    }
    deadlineSet(call, alike, shared);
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
