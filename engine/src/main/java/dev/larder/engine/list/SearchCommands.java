package dev.larder.engine.list;

import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.packed.Needle;
import java.util.List;

/// Commands that find a list's elements by their content.
final class SearchCommands {
  private enum Side {
    BEFORE,
    AFTER
  }

  private static final Event INSERTED = new Event("linsert", 'l');
  private static final Event REMOVED = new Event("lrem", 'l');

  private static final KeyArg READ = Arg.key("key", RO, ACCESS);
  private static final KeyArg GROWN = Arg.key("key", RW, INSERT);
  private static final KeyArg CUT = Arg.key("key", RW, DELETE);
  private static final BytesArg ELEMENT = Arg.string("element");
  private static final BytesArg PIVOT = Arg.string("pivot");
  private static final ChoiceArg<Side> SIDE = Arg.choice("where", Side.class);
  private static final LongArg REMOVALS =
      Arg.integer("count").between(-Long.MAX_VALUE, Long.MAX_VALUE);
  private static final LongArg RANK =
      Arg.integer("rank")
          .between(-Long.MAX_VALUE, Long.MAX_VALUE)
          .notZero(
              "RANK can't be zero: use 1 to start from the first match, 2 from the second ... or"
                  + " use negative to start from the end of the list");
  private static final LongArg MATCHES =
      Arg.integer("num-matches").between(0, Long.MAX_VALUE).failingWith("COUNT can't be negative");
  private static final LongArg LOOKS =
      Arg.integer("len").between(0, Long.MAX_VALUE).failingWith("MAXLEN can't be negative");

  private final ListView list;
  private final Needle needle = new Needle();

  SearchCommands(ListView list) {
    this.list = list;
  }

  List<Command> all() {
    return List.of(
        named("LPOS", "6.0.6")
            .args(
                READ,
                ELEMENT,
                optional(after("RANK", RANK)),
                optional(after("COUNT", MATCHES)),
                optional(after("MAXLEN", LOOKS)))
            .flags(READ_ONLY)
            .summary(
                "Gives the index of an element, or of COUNT equal ones. RANK says which match is"
                    + " the first, from the right if negative, and MAXLEN how far to look.")
            .handler(this::positions),
        named("LINSERT", "2.2.0")
            .args(GROWN, SIDE, PIVOT, ELEMENT)
            .flags(WRITE, DENY_OOM)
            .summary(
                "Adds an element beside the leftmost one that equals the pivot, and gives the new"
                    + " length, or -1 if there is none.")
            .handler(this::insert),
        named("LREM", "1.0.0")
            .args(CUT, REMOVALS, ELEMENT)
            .flags(WRITE)
            .summary(
                "Removes a count of equal elements: from the right if it is negative, and all if it"
                    + " is 0.")
            .handler(this::remove));
  }

  private static CommandBuilder named(String name, String since) {
    return Command.named(name).acl(LIST).since(since).complexity("O(elements compared)");
  }

  private void positions(Call call) {
    long rank = call.getOr(RANK, 1);
    LongList found = call.scratchList();
    if (list.read(call.values(), call.get(READ))) {
      find(
          call.get(ELEMENT),
          rank,
          allIfZero(call.getOr(MATCHES, 1)),
          allIfZero(call.getOr(LOOKS, 0)),
          found);
    }
    if (call.has(MATCHES)) {
      call.reply().array(found.size());
    } else if (found.isEmpty()) {
      call.reply().nil();
    }
    for (int i = 0; i < found.size(); i++) {
      call.reply().integer(found.get(i));
    }
  }

  private void insert(Call call) {
    Side side = call.get(SIDE);
    if (!list.findToChange(call.values(), call.get(GROWN))) {
      call.reply().integer(0);
      return;
    }
    LongList found = call.scratchList();
    find(call.get(PIVOT), 1, 1, Long.MAX_VALUE, found);
    if (found.isEmpty()) {
      call.reply().integer(-1);
      return;
    }
    list.insert(found.get(0) + (side == Side.AFTER ? 1 : 0), call.get(ELEMENT));
    list.changed(INSERTED);
    call.reply().integer(list.size());
  }

  private void remove(Call call) {
    long count = call.get(REMOVALS);
    long removed = 0;
    if (list.findToChange(call.values(), call.get(CUT))) {
      removed =
          list.deleteMatches(
              needle.moveTo(call.get(ELEMENT)),
              allIfZero(Math.abs(count)),
              count < 0 ? End.RIGHT : End.LEFT);
    }
    if (removed > 0) {
      list.changed(REMOVED);
    }
    call.reply().integer(removed);
  }

  private void find(Bytes text, long rank, long mostMatches, long mostLooks, LongList indexes) {
    needle.moveTo(text);
    long size = list.size();
    long skipped = Math.abs(rank) - 1;
    ListCursor cursor = list.cursor(rank < 0 ? End.RIGHT : End.LEFT);
    for (long i = 0, end = Math.min(size, mostLooks);
        i < end && indexes.size() < mostMatches;
        i++) {
      if (cursor.nextMatches(needle) && skipped-- <= 0) {
        indexes.add(rank < 0 ? size - 1 - i : i);
      }
    }
  }

  private static long allIfZero(long limit) {
    return limit == 0 ? Long.MAX_VALUE : limit;
  }
}
