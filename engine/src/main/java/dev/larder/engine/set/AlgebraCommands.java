package dev.larder.engine.set;

import static dev.larder.engine.collection.Pops.KEY_COUNT;
import static dev.larder.engine.command.AclCategory.SET;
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
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.store.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Commands that combine sets. A missing key counts as an empty set.
final class AlgebraCommands {
  /// Past this a table takes members faster than a listpack, which a reply has no need of.
  private static final int MOST_PACKED_IN_REPLY = 24;

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final KeyArg DESTINATION = Arg.key("destination", OW, UPDATE);
  private static final LongArg LIMIT =
      Arg.integer("limit").between(0, Long.MAX_VALUE).failingWith("LIMIT can't be negative");

  /// Fills an empty set with the result of an operation.
  private interface Operation {
    void apply(Call call, DraftSet result);
  }

  private final Sets sets;
  private final Algebra algebra = new Algebra();

  AlgebraCommands(Sets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        replying("SINTER")
            .complexity("O(members of the smallest set × sets)")
            .summary("Gives the members that all the sets share.")
            .handler(this::replyWithIntersection),
        Command.named("SINTERCARD")
            .args(KEY_COUNT, counted(KEY_COUNT, "key", KEY), optional(after("LIMIT", LIMIT)))
            .onMismatch(AlgebraCommands::countMismatch)
            .acl(SET)
            .flags(READ_ONLY)
            .since("7.0.0")
            .complexity("O(members of the smallest set × sets)")
            .summary("Counts the members that all the sets share, up to a limit if that is not 0.")
            .handler(this::countIntersection),
        replying("SUNION")
            .complexity("O(members of all the sets)")
            .summary("Gives the members that any of the sets has.")
            .handler(this::replyWithUnion),
        replying("SDIFF")
            .complexity("O(members of all the sets)")
            .summary("Gives the members of the first set that none of the others has.")
            .handler(this::replyWithDifference),
        storing("SINTER", "O(members of the smallest set × sets)", this::intersect),
        storing(
            "SUNION",
            "O(members of all the sets)",
            (call, result) -> algebra.unite(operands(call), result)),
        storing(
            "SDIFF",
            "O(members of all the sets)",
            (call, result) -> subtract(call, subtraction(call), result)));
  }

  private static CommandBuilder replying(String name) {
    return Command.named(name).args(repeated(KEY)).acl(SET).flags(READ_ONLY).since("1.0.0");
  }

  private Command storing(String name, String complexity, Operation operation) {
    var event = new Event(name.toLowerCase(Locale.ROOT) + "store", 's');
    return Command.named(name + "STORE")
        .args(DESTINATION, repeated(KEY))
        .acl(SET)
        .flags(WRITE, DENY_OOM)
        .since("1.0.0")
        .complexity(complexity)
        .summary("As " + name + ", but stores the result at a key, and gives its size.")
        .handler(call -> store(call, operation, event));
  }

  private void store(Call call, Operation operation, Event event) {
    try (DraftSet result = sets.newDraft()) {
      operation.apply(call, result);
      call.reply().integer(result.size());
      if (result.size() == 0) {
        call.database().remove(call.get(DESTINATION));
      } else {
        result.store(call.values(), call.get(DESTINATION), event);
      }
    }
  }

  private void replyWithIntersection(Call call) {
    List<SetView> operands = intersection(call);
    LongList result = call.scratchList();
    if (!operands.isEmpty()) {
      algebra.intersect(operands, Long.MAX_VALUE, result::addAll);
    }
    replyWithSomeOfFirst(call, operands, result);
  }

  private void countIntersection(Call call) {
    long limit = call.getOr(LIMIT, 0);
    List<SetView> operands = intersection(call);
    call.reply()
        .integer(
            operands.isEmpty()
                ? 0
                : algebra.intersect(operands, limit == 0 ? Long.MAX_VALUE : limit, _ -> {}));
  }

  private static CommandException countMismatch(Call call, int word) {
    return call.get(KEY_COUNT) > call.wordCount() - 2
        ? new CommandException("Number of keys can't be greater than number of args")
        : CommandException.syntax();
  }

  private void intersect(Call call, DraftSet result) {
    List<SetView> operands = intersection(call);
    if (!operands.isEmpty()) {
      LongList shared = call.scratchList();
      algebra.intersect(operands, Long.MAX_VALUE, shared::addAll);
      result.fill(operands.getFirst(), shared);
      shared.clear();
    }
  }

  private void replyWithUnion(Call call) {
    List<SetView> operands = operands(call);
    try (DraftSet result = sets.newDraft()) {
      if (Algebra.totalSize(operands) > MOST_PACKED_IN_REPLY
          && operands.stream().anyMatch(set -> set.form() != SetView.INTEGERS)) {
        result.becomeTable();
      }
      algebra.unite(operands, result);
      SetWalkCommands.replyWithAll(call, result);
    }
  }

  private void replyWithDifference(Call call) {
    List<SetView> operands = subtraction(call);
    if (!operands.isEmpty() && Algebra.isCheaperToRemove(operands)) {
      try (DraftSet result = sets.newDraft()) {
        subtract(call, operands, result);
        SetWalkCommands.replyWithAll(call, result);
      }
      return;
    }
    LongList result = call.scratchList();
    if (!operands.isEmpty()) {
      algebra.subtract(operands, result::addAll);
    }
    replyWithSomeOfFirst(call, operands, result);
  }

  private void subtract(Call call, List<SetView> operands, DraftSet result) {
    if (operands.isEmpty()) {
      return;
    }
    if (Algebra.isCheaperToRemove(operands)) {
      algebra.forEachName(operands.getFirst(), result::add);
      for (SetView other : operands.subList(1, operands.size())) {
        algebra.forEachName(other, result::remove);
      }
    } else {
      LongList left = call.scratchList();
      algebra.subtract(operands, left::addAll);
      result.fill(operands.getFirst(), left);
      left.clear();
    }
  }

  private static void replyWithSomeOfFirst(Call call, List<SetView> operands, LongList members) {
    call.reply().set(members.size());
    for (int i = 0; i < members.size(); i++) {
      call.reply().bulk(operands.getFirst().name(members.get(i)));
    }
    members.clear();
  }

  /// The sets to intersect, or none if one is missing.
  private List<SetView> intersection(Call call) {
    List<SetView> operands = operands(call);
    return operands.size() == call.count(KEY) ? operands : List.of();
  }

  /// The first set and those to take from it, or none if it is missing.
  private List<SetView> subtraction(Call call) {
    List<SetView> operands = operands(call);
    return call.database().contains(call.get(KEY, 0)) ? operands : List.of();
  }

  /// The sets that exist, in the order of their keys.
  private List<SetView> operands(Call call) {
    var operands = new ArrayList<SetView>();
    for (int i = 0, count = call.count(KEY); i < count; i++) {
      long entry = call.values().read(call.get(KEY, i), TypeCode.SET);
      if (entry != Entry.ABSENT) {
        operands.add(sets.newView().moveTo(entry));
      }
    }
    return operands;
  }
}
