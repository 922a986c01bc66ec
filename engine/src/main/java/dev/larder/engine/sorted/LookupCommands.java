package dev.larder.engine.sorted;

import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.collection.RandomPicks;
import dev.larder.engine.collection.Scans;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that read members by name, by chance or by cursor.
final class LookupCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg COUNTED_KEY = Arg.key("key", RO);
  private static final BytesArg MEMBER = Arg.string("member");
  private static final Flag WITHSCORE = Arg.flag("WITHSCORE");
  private static final Flag WITHSCORES = Arg.flag("WITHSCORES");

  /// The words of a `ZRANK` with its option.
  private static final int MOST_RANK_WORDS = 4;

  private final SortedSets sets;

  LookupCommands(SortedSets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        reading("ZCARD")
            .args(COUNTED_KEY)
            .flags(FAST)
            .since("1.2.0")
            .complexity("O(1)")
            .summary("Gives the number of members of a sorted set.")
            .handler(
                call ->
                    call.reply().integer(sets.read(call.database(), call.get(COUNTED_KEY)).size())),
        reading("ZSCORE")
            .args(KEY, MEMBER)
            .looksUp(MEMBER)
            .flags(FAST)
            .since("1.2.0")
            .complexity("O(1)")
            .summary("Gives the score of a member of a sorted set, or nil.")
            .handler(call -> replyWithScore(call, read(call), call.get(MEMBER))),
        reading("ZMSCORE")
            .args(KEY, repeated(MEMBER))
            .looksUp(MEMBER)
            .flags(FAST)
            .since("6.2.0")
            .complexity("O(1) for each member")
            .brief()
            .summary("Gives the score, or nil, of each of several members of a sorted set.")
            .handler(this::scores),
        ranking("ZRANK")
            .summary("Gives the number of members that come before one in a sorted set, or nil.")
            .handler(call -> rank(call, false)),
        ranking("ZREVRANK")
            .summary("Gives the number of members that come after one in a sorted set, or nil.")
            .handler(call -> rank(call, true)),
        reading("ZRANDMEMBER")
            .args(KEY, optional(RandomPicks.COUNT), optional(WITHSCORES))
            .brief()
            .since("6.2.0")
            .complexity("O(count)")
            .summary(
                "Gives a member of a sorted set at random, or a count of them: distinct ones,"
                    + " unless the count is negative.")
            .handler(this::random),
        reading("ZSCAN")
            .args(KEY, Scans.CURSOR, Scans.MATCH, Scans.COUNT)
            .onMismatch(Scans::mismatch)
            .since("2.8.0")
            .complexity("O(count)")
            .summary(
                "Gives the next few members of a sorted set with their scores, and a cursor to go"
                    + " on from.")
            .handler(this::scan));
  }

  private static CommandBuilder reading(String name) {
    return Command.named(name).acl(SORTEDSET).flags(READ_ONLY);
  }

  private SortedSet read(Call call) {
    return sets.read(call.database(), call.get(KEY));
  }

  private void scores(Call call) {
    SortedSet set = read(call);
    int count = call.count(MEMBER);
    call.reply().array(count);
    for (int i = 0; i < count; i++) {
      replyWithScore(call, set, call.get(MEMBER, i));
    }
  }

  private static void replyWithScore(Call call, SortedSet set, Bytes name) {
    long member = set.find(name);
    if (member == SortedSet.NONE) {
      call.reply().nil();
    } else {
      set.replyWithScore(call.reply(), member);
    }
  }

  private static CommandBuilder ranking(String name) {
    return reading(name)
        .args(KEY, MEMBER, optional(WITHSCORE))
        .looksUp(MEMBER)
        .flags(FAST)
        .since("2.0.0")
        .complexity("O(log members)")
        .brief();
  }

  private void rank(Call call, boolean fromTop) {
    if (call.wordCount() > MOST_RANK_WORDS) {
      throw CommandException.wrongArity(call.command());
    }
    boolean withScore = call.has(WITHSCORE);
    SortedSet set = read(call);
    long member = set.find(call.get(MEMBER));
    RespWriter reply = call.reply();
    if (member == SortedSet.NONE) {
      if (withScore) {
        reply.nilArray();
      } else {
        reply.nil();
      }
      return;
    }
    if (withScore) {
      reply.array(2);
    }
    reply.integer(fromTop ? set.size() - 1 - set.rank(member) : set.rank(member));
    if (withScore) {
      set.replyWithScore(reply, member);
    }
  }

  private void random(Call call) {
    if (call.wordCount() == 2) {
      SortedSet set = read(call);
      call.reply().bulkOrNil(set.size() == 0 ? null : set.name(set.random(call.random())));
      return;
    }
    long count = RandomPicks.count(call, WITHSCORES);
    SortedSet set = read(call);
    if (set.size() == 0) {
      call.reply().array(0);
    } else if (count >= set.size()) {
      Scores.replyWithRun(
          call.reply(), set, set.size() - 1, set.size(), true, call.has(WITHSCORES));
    } else {
      RandomPicks.reply(
          call,
          set,
          count,
          call.has(WITHSCORES) ? member -> set.replyWithScore(call.reply(), member) : null);
    }
  }

  private void scan(Call call) {
    long cursor = Scans.cursor(call);
    SortedSet set = read(call);
    RespWriter reply = call.reply();
    if (set.size() == 0) {
      Scans.replyWithNone(call);
    } else if (set instanceof PackedSortedSet packed) {
      Scans.reply(call, cursor, set, member -> reply.bulk(packed.scoreText(member)));
    } else {
      Scans.reply(call, cursor, set, member -> Scores.replyWithAllDigits(reply, set.score(member)));
    }
  }
}
