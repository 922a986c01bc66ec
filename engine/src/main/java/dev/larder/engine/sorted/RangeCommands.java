package dev.larder.engine.sorted;

import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.sorted.Range.Kind;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that read or count a range of a sorted set.
final class RangeCommands {
  private static final Event ZRANGESTORE = new Event("zrangestore", 'z');

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg SOURCE = Arg.key("src", RO, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("dst", OW, UPDATE);
  private static final BytesArg START = Arg.string("start");
  private static final BytesArg STOP = Arg.string("stop");
  private static final BytesArg MIN = Arg.string("min");
  private static final BytesArg MAX = Arg.string("max");
  private static final Flag BYSCORE = Arg.flag("BYSCORE");
  private static final Flag BYLEX = Arg.flag("BYLEX");
  private static final Flag REV = Arg.flag("REV");
  private static final Flag WITHSCORES = Arg.flag("WITHSCORES");
  private static final LongArg OFFSET = Arg.integer("offset");
  private static final LongArg COUNT = Arg.integer("count");
  private static final Syntax BY = optional(oneOf("sortby", BYSCORE, BYLEX));
  private static final Syntax LIMIT = optional(after("LIMIT", OFFSET, COUNT));

  /// The count of a `LIMIT` that Redis takes for none.
  private static final long UNLIMITED = -1;

  private final SortedSets sets;
  private final Range range = new Range();

  RangeCommands(SortedSets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        reading("ZRANGE", KEY, START, STOP, BY, optional(REV), LIMIT, optional(WITHSCORES))
            .since("1.2.0")
            .summary(
                "Gives the members of a sorted set between two ranks, scores or names. `(` before a"
                    + " score or name leaves it out, and `[` before a name takes it in; `-` and `+`"
                    + " are the ends. Names need equal scores.")
            .handler(call -> reply(call, START, STOP, kind(call), call.has(REV))),
        reading("ZREVRANGE", KEY, START, STOP, optional(WITHSCORES))
            .onMismatch(RangeCommands::misplacedOption)
            .since("1.2.0")
            .summary("As ZRANGE with REV.")
            .handler(call -> reply(call, START, STOP, Kind.RANK, true)),
        reading("ZRANGEBYSCORE", KEY, MIN, MAX, optional(WITHSCORES), LIMIT)
            .since("1.0.5")
            .summary("As ZRANGE with BYSCORE.")
            .handler(call -> reply(call, MIN, MAX, Kind.SCORE, false)),
        reading("ZREVRANGEBYSCORE", KEY, MAX, MIN, optional(WITHSCORES), LIMIT)
            .since("2.2.0")
            .summary("As ZRANGE with BYSCORE and REV.")
            .handler(call -> reply(call, MAX, MIN, Kind.SCORE, true)),
        reading("ZRANGEBYLEX", KEY, MIN, MAX, LIMIT)
            .onMismatch(RangeCommands::misplacedOption)
            .since("2.8.9")
            .summary("As ZRANGE with BYLEX.")
            .handler(call -> reply(call, MIN, MAX, Kind.NAME, false)),
        reading("ZREVRANGEBYLEX", KEY, MAX, MIN, LIMIT)
            .onMismatch(RangeCommands::misplacedOption)
            .since("2.8.9")
            .summary("As ZRANGE with BYLEX and REV.")
            .handler(call -> reply(call, MAX, MIN, Kind.NAME, true)),
        Command.named("ZRANGESTORE")
            .args(DESTINATION, SOURCE, MIN, MAX, BY, optional(REV), LIMIT)
            .acl(SORTEDSET)
            .flags(WRITE, DENY_OOM)
            .since("6.2.0")
            .complexity("O(log members + members stored)")
            .summary(
                "As ZRANGE, but stores the members as a new sorted set and gives their number.")
            .handler(this::store),
        counting("ZCOUNT")
            .since("2.0.0")
            .summary("Counts the members of a sorted set between two scores.")
            .handler(call -> count(call, Kind.SCORE)),
        counting("ZLEXCOUNT")
            .since("2.8.9")
            .summary(
                "Counts the members between two names, in a sorted set whose scores are equal.")
            .handler(call -> count(call, Kind.NAME)));
  }

  private static CommandBuilder reading(String name, Syntax... syntax) {
    return Command.named(name)
        .args(syntax)
        .acl(SORTEDSET)
        .flags(READ_ONLY)
        .brief()
        .complexity("O(log members + members given)");
  }

  private void reply(Call call, BytesArg start, BytesArg stop, Kind kind, boolean descending) {
    SortedSet set = select(call, KEY, start, stop, kind, descending);
    range.reply(call.reply(), set, call.has(WITHSCORES));
  }

  private void store(Call call) {
    SortedSet set = select(call, SOURCE, MIN, MAX, kind(call), call.has(REV));
    try (SortedSetBuilder result = sets.build()) {
      long member = SortedSet.NONE;
      for (long i = 0; i < range.count(); i++) {
        member = i == 0 ? set.at(range.first()) : set.next(member);
        result.add(set.name(member), set.score(member));
      }
      result.store(call.database(), call.get(DESTINATION), ZRANGESTORE);
    }
    call.reply().integer(range.count());
  }

  /// Sets [#range], and returns the set that it lies in.
  private SortedSet select(
      Call call, KeyArg key, BytesArg start, BytesArg stop, Kind kind, boolean descending) {
    long most = call.getOr(COUNT, UNLIMITED);
    if (kind == Kind.RANK && most != UNLIMITED) {
      throw limitByRank();
    }
    if (kind == Kind.NAME && call.has(WITHSCORES)) {
      throw scoresByName();
    }
    range.parse(kind, call.get(start), call.get(stop), descending);
    SortedSet set = sets.read(call.database(), call.get(key));
    range.locate(set);
    if (kind != Kind.RANK) {
      range.limit(call.getOr(OFFSET, 0), most);
    }
    return set;
  }

  private static CommandBuilder counting(String name) {
    return reading(name, KEY, MIN, MAX).flags(FAST).complexity("O(log members)");
  }

  private void count(Call call, Kind kind) {
    range.parse(kind, call.get(MIN), call.get(MAX), false);
    call.reply().integer(range.locate(sets.read(call.database(), call.get(KEY))).count());
  }

  private static Kind kind(Call call) {
    if (call.wordCount() > -call.command().arity() + 1) {
      refuseRepeatedFlags(call);
    }
    return call.has(BYSCORE) ? Kind.SCORE : call.has(BYLEX) ? Kind.NAME : Kind.RANK;
  }

  /// Redis lets only `LIMIT` and `WITHSCORES` be given twice.
  private static void refuseRepeatedFlags(Call call) {
    int given = 0;
    for (int i = -call.command().arity(); i < call.wordCount(); i++) {
      Bytes word = call.word(i);
      given += word.is("BYSCORE") || word.is("BYLEX") || word.is("REV") ? 1 : 0;
    }
    if (given > call.count(BYSCORE) + call.count(BYLEX) + call.count(REV)) {
      throw CommandException.syntax();
    }
  }

  private static CommandException misplacedOption(Call call, int word) {
    if (word + 2 < call.wordCount() && call.word(word).is("LIMIT")) {
      return limitByRank();
    }
    return word < call.wordCount() && call.word(word).is("WITHSCORES")
        ? scoresByName()
        : CommandException.syntax();
  }

  private static CommandException limitByRank() {
    return new CommandException(
        "syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
  }

  private static CommandException scoresByName() {
    return new CommandException("syntax error, WITHSCORES not supported in combination with BYLEX");
  }
}
