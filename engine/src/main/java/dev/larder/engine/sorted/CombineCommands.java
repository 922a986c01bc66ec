package dev.larder.engine.sorted;

import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.counted;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.set.Sets;
import dev.larder.engine.sorted.Combination.Aggregate;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;

/// Unions, intersections and differences.
///
/// They read their words by place, since `WEIGHTS` takes one for each key, and since Redis checks
/// the keys' types before it reads any option.
final class CombineCommands {
  @SuppressWarnings("ImmutableEnumChecker") // An event is a record of immutable parts.
  private enum Operation {
    UNION("zunionstore"),
    INTERSECTION("zinterstore"),
    DIFFERENCE("zdiffstore");

    final Event stored;

    Operation(String event) {
      stored = new Event(event, 'z');
    }
  }

  /// What a command does with its result.
  private enum Outcome {
    REPLY,
    STORE,
    COUNT
  }

  private static final KeyArg DESTINATION = Arg.key("destination", OW, UPDATE);
  private static final LongArg KEY_COUNT = Arg.integer("numkeys");
  private static final Syntax KEYS = counted(KEY_COUNT, "key", Arg.key("key", RO, ACCESS));
  private static final Syntax WEIGHTS = optional(after("WEIGHTS", Arg.floating("weights")));
  private static final ChoiceArg<Aggregate> FUNCTION = Arg.choice("aggregate", Aggregate.class);
  private static final Syntax AGGREGATE = optional(after("AGGREGATE", FUNCTION));
  private static final Syntax WITHSCORES = optional(Arg.flag("WITHSCORES"));
  private static final LongArg LIMIT =
      Arg.integer("limit").between(0, Long.MAX_VALUE).failingWith("LIMIT can't be negative");

  private static final String UNION_COST = "O(all members + result * log result)";
  private static final String INTERSECTION_COST = "O(smallest set * keys + result * log result)";

  private final SortedSets sets;
  private final Combination combination;
  private Aggregate aggregate = Aggregate.SUM;
  private boolean withScores;
  private long limit;

  CombineCommands(SortedSets sets, Sets plainSets) {
    this.sets = sets;
    combination = new Combination(sets, plainSets);
  }

  List<Command> all() {
    return List.of(
        reading("ZUNION", KEY_COUNT, KEYS, WEIGHTS, AGGREGATE, WITHSCORES)
            .complexity(UNION_COST)
            .summary(
                "Gives the members of any of several sorted sets, or sets, whose members score 1."
                    + " Scores are multiplied by a weight for each key, and then summed unless told"
                    + " otherwise.")
            .handler(call -> reply(call, Operation.UNION)),
        reading("ZINTER", KEY_COUNT, KEYS, WEIGHTS, AGGREGATE, WITHSCORES)
            .complexity(INTERSECTION_COST)
            .summary("As ZUNION, for the members that all the sets have.")
            .handler(call -> reply(call, Operation.INTERSECTION)),
        reading("ZDIFF", KEY_COUNT, KEYS, WITHSCORES)
            .complexity(UNION_COST)
            .summary("Gives the members of the first sorted set that none of the others has.")
            .handler(call -> reply(call, Operation.DIFFERENCE)),
        reading("ZINTERCARD", KEY_COUNT, KEYS, optional(after("LIMIT", LIMIT)))
            .since("7.0.0")
            .complexity("O(smallest set * keys)")
            .summary(
                "Counts the members that all of several sorted sets have, up to a limit unless that"
                    + " is 0.")
            .handler(this::count),
        storing("ZUNIONSTORE", DESTINATION, KEY_COUNT, KEYS, WEIGHTS, AGGREGATE)
            .complexity(UNION_COST)
            .summary(
                "As ZUNION, but stores the members as a new sorted set and gives their number.")
            .handler(call -> store(call, Operation.UNION)),
        storing("ZINTERSTORE", DESTINATION, KEY_COUNT, KEYS, WEIGHTS, AGGREGATE)
            .complexity(INTERSECTION_COST)
            .summary(
                "As ZINTER, but stores the members as a new sorted set and gives their number.")
            .handler(call -> store(call, Operation.INTERSECTION)),
        storing("ZDIFFSTORE", DESTINATION, KEY_COUNT, KEYS)
            .since("6.2.0")
            .complexity(UNION_COST)
            .summary("As ZDIFF, but stores the members as a new sorted set and gives their number.")
            .handler(call -> store(call, Operation.DIFFERENCE)));
  }

  private static CommandBuilder reading(String name, Syntax... syntax) {
    return Command.named(name).args(syntax).acl(SORTEDSET).flags(READ_ONLY).since("6.2.0");
  }

  private static CommandBuilder storing(String name, Syntax... syntax) {
    return Command.named(name).args(syntax).acl(SORTEDSET).flags(WRITE, DENY_OOM).since("2.0.0");
  }

  private void reply(Call call, Operation operation) {
    parse(call, operation, Outcome.REPLY);
    RespWriter reply = call.reply();
    try (SortedSetBuilder result = sets.build()) {
      combine(operation, result);
      result.sort();
      Scores.startArray(reply, result.size(), withScores);
      for (int i = 0; i < result.size(); i++) {
        if (withScores && reply.protocol() == 3) {
          reply.array(2);
        }
        reply.bulk(result.name(i));
        if (withScores) {
          reply.floating(result.score(i));
        }
      }
    }
  }

  private void store(Call call, Operation operation) {
    parse(call, operation, Outcome.STORE);
    try (SortedSetBuilder result = sets.build()) {
      combine(operation, result);
      result.store(call.database(), call.get(DESTINATION), operation.stored);
      call.reply().integer(result.size());
    }
  }

  private void count(Call call) {
    parse(call, Operation.INTERSECTION, Outcome.COUNT);
    call.reply().integer(combination.countCommon(limit == 0 ? Long.MAX_VALUE : limit));
  }

  private void combine(Operation operation, SortedSetBuilder result) {
    switch (operation) {
      case UNION -> combination.unite(aggregate, result);
      case INTERSECTION -> combination.intersect(aggregate, result);
      case DIFFERENCE -> combination.subtract(result);
    }
  }

  private void parse(Call call, Operation operation, Outcome outcome) {
    int firstKey = outcome == Outcome.STORE ? 3 : 2;
    int keys = readKeys(call, firstKey);
    boolean scoring = operation != Operation.DIFFERENCE && outcome != Outcome.COUNT;
    aggregate = Aggregate.SUM;
    withScores = false;
    limit = 0;
    for (int at = firstKey + keys; at < call.wordCount(); ) {
      Bytes option = call.word(at++);
      int wordsLeft = call.wordCount() - at;
      if (scoring && wordsLeft >= keys && option.is("WEIGHTS")) {
        for (int i = 0; i < keys; i++) {
          combination.setWeight(i, Scores.parse(call.word(at++), "weight value is not a float"));
        }
      } else if (scoring && wordsLeft > 0 && option.is("AGGREGATE")) {
        aggregate = FUNCTION.parse(call.word(at++));
      } else if (outcome == Outcome.REPLY && option.is("WITHSCORES")) {
        withScores = true;
      } else if (outcome == Outcome.COUNT && wordsLeft > 0 && option.is("LIMIT")) {
        limit = LIMIT.parse(call.word(at++));
      } else {
        throw CommandException.syntax();
      }
    }
  }

  private int readKeys(Call call, int firstKey) {
    long keys = call.get(KEY_COUNT);
    if (keys < 1) {
      throw new CommandException(
          "at least 1 input key is needed for '" + call.command().name() + "' command");
    }
    if (keys > call.wordCount() - firstKey) {
      throw CommandException.syntax();
    }
    combination.clear();
    for (int i = 0; i < keys; i++) {
      combination.add(call.database().read(call.keyAt(firstKey + i)));
    }
    return (int) keys;
  }
}
