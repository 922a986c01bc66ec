package dev.larder.engine.collection;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import dev.larder.store.LongList;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// Members chosen at random, for `SRANDMEMBER`, `HRANDFIELD`, `ZRANDMEMBER` and `SPOP`.
public final class RandomPicks {
  /// So many distinct members or, if negative, so many with repeats.
  public static final LongArg COUNT = Arg.integer("count").between(-Long.MAX_VALUE, Long.MAX_VALUE);

  /// The reply for an empty name.
  private static final int LEAST_MEMBER_BYTES = "$0\r\n\r\n".length();

  /// Drawing a member costs about as much as walking past this many.
  private static final int DRAW_COST = 8;

  /// Up to here, searching the picks so far beats keeping a set of them.
  private static final int FEW_PICKS = 64;

  private RandomPicks() {}

  /// Reads [#COUNT] in a command whose last word may be a flag that asks for values too.
  public static long count(Call call, Flag withValues) {
    long count = COUNT.parse(call.word(2));
    if (call.wordCount() > 4) {
      throw CommandException.syntax();
    }
    if (call.has(withValues) && Math.abs(count) > Long.MAX_VALUE / 2) {
      throw new CommandException("value is out of range");
    }
    return count;
  }

  /// Replies with an array of members of a collection that is not empty.
  ///
  /// @param value writes what is paired with a member's name, if anything is
  public static void reply(Call call, Members members, long count, @Nullable LongConsumer value) {
    if (count < 0) {
      replyWithRepeats(call, members, -count, value);
      return;
    }
    LongList picks = distinct(members, count, call.random(), call.scratchList());
    start(call.reply(), picks.size(), value);
    for (int i = 0; i < picks.size(); i++) {
      write(call.reply(), members, picks.get(i), value);
    }
    picks.clear();
  }

  /// Fills an empty list with `count` distinct members, or with all if there are no more.
  public static LongList distinct(
      Members members, long count, RandomGenerator random, LongList picks) {
    if (count >= members.size()) {
      return members.collectAll(picks);
    }
    if (isWorthCollecting(members, count)) {
      members.collectAll(picks);
      for (int i = 0; i < count; i++) {
        picks.swap(i, random.nextInt(i, picks.size()));
      }
      picks.truncate((int) count);
      return picks;
    }
    Set<Long> seen = count > FEW_PICKS ? HashSet.newHashSet((int) count) : null;
    while (picks.size() < count) {
      long member = members.random(random);
      if (seen == null ? !picks.contains(member) : seen.add(member)) {
        picks.add(member);
      }
    }
    return picks;
  }

  /// Nothing stored bounds this reply, so the limit on a string's length does.
  private static void replyWithRepeats(
      Call call, Members members, long count, @Nullable LongConsumer value) {
    long mostBytes = call.settings().longestBulkBytes;
    if (count > mostBytes / LEAST_MEMBER_BYTES) {
      throw tooLong();
    }
    LongList all = call.scratchList();
    if (isWorthCollecting(members, count)) {
      members.collectAll(all);
    }
    RespWriter reply = call.reply();
    long mark = reply.written();
    start(reply, count, value);
    // A writer that gives up on its client takes back all that was written.
    for (long i = 0; i < count && reply.written() > mark; i++) {
      long member =
          all.isEmpty()
              ? members.random(call.random())
              : all.get(call.random().nextInt(all.size()));
      write(reply, members, member, value);
      if (reply.written() - mark > mostBytes) {
        throw tooLong();
      }
    }
    all.clear();
  }

  private static boolean isWorthCollecting(Members members, long count) {
    return members.isPacked() ? count > 1 : count > members.size() / DRAW_COST;
  }

  private static void start(RespWriter reply, long count, @Nullable LongConsumer value) {
    reply.array(value != null && reply.protocol() == 2 ? 2 * count : count);
  }

  private static void write(
      RespWriter reply, Members members, long member, @Nullable LongConsumer value) {
    if (value != null && reply.protocol() == 3) {
      reply.array(2);
    }
    reply.bulk(members.name(member));
    if (value != null) {
      value.accept(member);
    }
  }

  private static CommandException tooLong() {
    return new CommandException(
        "value is out of range: the reply would be longer than proto-max-bulk-len");
  }
}
