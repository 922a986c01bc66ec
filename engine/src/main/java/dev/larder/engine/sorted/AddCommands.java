package dev.larder.engine.sorted;

import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.floating.DoubleParser;
import java.util.List;

/// Commands that add members and change their scores.
final class AddCommands {
  private static final Event ZINCR = new Event("zincr", 'z');

  private static final KeyArg KEY = Arg.key("key", RW, UPDATE);
  private static final KeyArg READ_KEY = Arg.key("key", RW, ACCESS, UPDATE);
  private static final Flag NX = Arg.flag("NX");
  private static final Flag XX = Arg.flag("XX");
  private static final Flag GT = Arg.flag("GT");
  private static final Flag LT = Arg.flag("LT");
  private static final Flag CH = Arg.flag("CH");
  private static final Flag INCR = Arg.flag("INCR");
  private static final BytesArg SCORE = Arg.floating("score");
  private static final BytesArg INCREMENT = Arg.floating("increment");
  private static final BytesArg MEMBER = Arg.string("member");

  /// The words of a `ZADD` with one member and no option.
  private static final int PLAIN_WORDS = 4;

  private final SortedSets sets;
  private final Additions additions = new Additions();

  AddCommands(SortedSets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        adding("ZADD")
            .args(
                KEY,
                optional(NX),
                optional(XX),
                optional(GT),
                optional(LT),
                optional(CH),
                optional(INCR),
                repeated("data", SCORE, MEMBER))
            .complexity("O(log members) for each member")
            .summary(
                "Adds members to a sorted set, or changes their scores. NX only adds, XX only"
                    + " changes, GT only raises and LT only lowers. CH counts changes too. INCR"
                    + " acts as ZINCRBY.")
            .handler(this::add),
        adding("ZINCRBY")
            .args(READ_KEY, INCREMENT, MEMBER)
            .complexity("O(log members)")
            .summary(
                "Adds to the score of a member of a sorted set. A missing member counts as zero.")
            .handler(this::increment));
  }

  private static CommandBuilder adding(String name) {
    return Command.named(name)
        .acl(SORTEDSET)
        .flags(WRITE, DENY_OOM, FAST)
        .brief()
        .changesOnly(MEMBER)
        .since("1.2.0");
  }

  private void add(Call call) {
    additions.reset();
    if (call.wordCount() == PLAIN_WORDS) {
      double score = DoubleParser.parse(call.word(2));
      if (!Double.isNaN(score)) {
        addOne(call, call.word(3), score);
        return;
      }
    }
    int count = call.count(MEMBER);
    boolean hasOptions = call.wordCount() - 2 * count > PLAIN_WORDS - 2;
    if (hasOptions) {
      readConditions(call);
      if (call.has(INCR)) {
        if (count > 1) {
          throw new CommandException("INCR option supports a single increment-element pair");
        }
        increment(call, call.get(KEY), call.get(SCORE), call.get(MEMBER));
        return;
      }
    }
    LongList scores = call.scratchList();
    for (int i = 0; i < count; i++) {
      scores.add(Double.doubleToRawLongBits(Scores.parse(call.get(SCORE, i))));
    }
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(KEY))) {
      additions.putAll(call, editor, MEMBER, scores);
    }
    call.reply().integer(additions.count(hasOptions && call.has(CH)));
  }

  /// The commonest form, which is worth sparing the search for options.
  private void addOne(Call call, Bytes name, double score) {
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(KEY))) {
      additions.put(editor, editor.set().find(name), name, score);
    }
    call.reply().integer(additions.count(false));
  }

  private void readConditions(Call call) {
    additions.allow(!call.has(XX), !call.has(NX) && !call.has(LT), !call.has(NX) && !call.has(GT));
    if (call.has(NX) && call.has(XX)) {
      throw new CommandException("XX and NX options at the same time are not compatible");
    }
    if (call.count(NX) + call.count(GT) + call.count(LT) > 1) {
      throw new CommandException("GT, LT, and/or NX options at the same time are not compatible");
    }
  }

  private void increment(Call call) {
    additions.reset();
    increment(call, call.get(READ_KEY), call.get(INCREMENT), call.get(MEMBER));
  }

  private void increment(Call call, Key key, Bytes increment, Bytes name) {
    double amount = Scores.parse(increment);
    double score;
    try (SortedSetEditor editor = sets.edit(call.database(), key).reportingAs(ZINCR)) {
      score = additions.increment(editor, name, amount);
    }
    if (Double.isNaN(score)) {
      call.reply().nil();
    } else {
      call.reply().floating(score);
    }
  }
}
