package dev.larder.engine.filter;

import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.filter.Additions.ITEMS;
import static dev.larder.engine.filter.Additions.NOCREATE;
import static dev.larder.engine.filter.FilterKind.CUCKOO;
import static dev.larder.engine.filter.FilterKind.EXTENDED;
import static dev.larder.engine.filter.FilterKind.ITEM;
import static dev.larder.engine.settings.FilterSettings.MOST_BUCKET_SLOTS;
import static dev.larder.engine.settings.FilterSettings.MOST_CAPACITY;
import static dev.larder.engine.settings.FilterSettings.MOST_EXPANSION;
import static dev.larder.engine.settings.FilterSettings.MOST_MOVES;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.settings.FilterSettings;
import dev.larder.store.LongList;
import dev.larder.store.filter.CuckooFilter;
import dev.larder.store.filter.Filter;
import java.util.List;
import java.util.Locale;

/// Commands that create and change cuckoo filters.
final class CuckooCommands {
  /// The limit on layers holds when a command starts. This bounds what one command may add, since
  /// each item is tried in every layer.
  private static final int MOST_LAYERS_PAST_LIMIT = 1000;

  private static final KeyArg SHRUNK = Arg.key("key", RW, DELETE);
  private static final KeyArg COMPACTED = Arg.key("key", RW, UPDATE);
  private static final LongArg CAPACITY = Numbers.named("capacity");
  private static final LongArg BUCKET_SLOTS = Numbers.named("bucketsize");
  private static final LongArg MOVES = Numbers.named("maxiterations");
  private static final LongArg EXPANSION = Numbers.named("expansion");

  private final Filters<CuckooFilter> filters;

  /// The layers at which the running command stops adding.
  private int mostLayers;

  private final Additions.Adder<CuckooFilter> always =
      (filter, item) -> withRoom(filter, mostLayers).addAgain(item);
  private final Additions.Adder<CuckooFilter> unlessPresent =
      (filter, item) -> withRoom(filter, mostLayers).add(item);

  CuckooCommands(Filters<CuckooFilter> filters) {
    this.filters = filters;
  }

  List<Command> all() {
    return List.of(
        CUCKOO
            .command("RESERVE")
            .args(
                EXTENDED,
                CAPACITY,
                optional(after("BUCKETSIZE", BUCKET_SLOTS)),
                optional(after("MAXITERATIONS", MOVES)),
                optional(after("EXPANSION", EXPANSION)))
            .flags(WRITE, DENY_OOM)
            .replayedAsChanges()
            .complexity("O(capacity)")
            .summary("Creates a cuckoo filter for a number of items.")
            .handler(this::reserve),
        adding("ADD")
            .summary("Adds an item to a cuckoo filter, even if it is there already.")
            .handler(call -> addOne(call, false)),
        adding("ADDNX")
            .summary("Adds an item to a cuckoo filter, unless it seems to be there already.")
            .handler(call -> addOne(call, true)),
        inserting("INSERT")
            .summary("As CF.ADD for each item, with a say in whether and how a filter is created.")
            .handler(call -> insert(call, false)),
        inserting("INSERTNX")
            .summary(
                "As CF.ADDNX for each item, with a say in whether and how a filter is created.")
            .handler(call -> insert(call, true)),
        CUCKOO
            .command("DEL")
            .args(SHRUNK, ITEM)
            .flags(WRITE)
            .complexity("O(layers) on average")
            .summary("Removes an item once. Removing one that was never added can lose another.")
            .handler(this::remove),
        CUCKOO
            .command("COMPACT")
            .args(COMPACTED)
            .flags(WRITE)
            .complexity("O(capacity)")
            .summary("Moves a cuckoo filter's items to its older layers, and frees emptied ones.")
            .handler(this::compact));
  }

  private static CommandBuilder adding(String name) {
    return CUCKOO.command(name).args(EXTENDED, ITEM).flags(WRITE, DENY_OOM).complexity("O(1)");
  }

  private static CommandBuilder inserting(String name) {
    return CUCKOO
        .command(name)
        .args(
            EXTENDED,
            optional(after("CAPACITY", CAPACITY)),
            optional(NOCREATE),
            ITEMS,
            repeated(ITEM))
        .onMismatch(Additions::mismatch)
        .flags(WRITE, DENY_OOM)
        .complexity("O(items)");
  }

  private void reserve(Call call) {
    FilterSettings defaults = call.settings().filters;
    long capacity = Numbers.read(call, CAPACITY, "Bad capacity");
    int moves = option(call, MOVES, defaults.cuckooMoves, 1, MOST_MOVES);
    int slots = option(call, BUCKET_SLOTS, defaults.cuckooBucketSlots, 1, MOST_BUCKET_SLOTS);
    int expansion = option(call, EXPANSION, defaults.cuckooExpansion, 0, MOST_EXPANSION);
    String outOfRange = "Capacity must be in the range [2 * BUCKETSIZE, %2$d]";
    create(
        call,
        Numbers.within(capacity, 2 * slots, MOST_CAPACITY, outOfRange),
        slots,
        moves,
        expansion);
    call.reply().ok();
  }

  private static int option(Call call, LongArg arg, int fallback, int least, int most) {
    if (!call.has(arg)) {
      return fallback;
    }
    String word = arg.name().toUpperCase(Locale.ROOT);
    long value = Numbers.read(call, arg, "Couldn't parse " + word);
    return Numbers.within(value, least, most, word + ": value must be in the range [%d, %d]");
  }

  private void addOne(Call call, boolean onlyNew) {
    CuckooFilter filter = filters.findToChange(call, call.get(EXTENDED));
    if (filter == null) {
      filter = create(call, call.settings().filters.cuckooCapacity);
    }
    long outcome = add(call, filter, 1, onlyNew).get(0);
    if (outcome == Filter.FULL) {
      throw CommandException.verbatim("Filter is full");
    }
    call.reply().bool(outcome == Filter.ADDED);
  }

  private void insert(Call call, boolean onlyNew) {
    FilterSettings defaults = call.settings().filters;
    int capacity = defaults.cuckooCapacity;
    if (call.has(CAPACITY)) {
      capacity =
          Numbers.within(
              Numbers.read(call, CAPACITY, "Bad capacity"),
              call.session().replaying ? 1 : 2 * defaults.cuckooBucketSlots,
              MOST_CAPACITY,
              "Capacity must be in the range [cf-bucket-size * 2, %2$d]");
    }
    CuckooFilter filter = filters.findToChange(call, call.get(EXTENDED));
    if (filter == null && !call.has(NOCREATE)) {
      filter = create(call, capacity);
    }
    LongList outcomes = add(call, Filters.existing(filter), call.count(ITEM), onlyNew);
    call.reply().array(outcomes.size());
    for (int i = 0; i < outcomes.size(); i++) {
      if (onlyNew || call.reply().protocol() == 2) {
        call.reply().integer(outcomes.get(i));
      } else {
        call.reply().bool(outcomes.get(i) == Filter.ADDED);
      }
    }
  }

  private LongList add(Call call, CuckooFilter filter, int count, boolean onlyNew) {
    mostLayers = Integer.MAX_VALUE;
    if (!call.session().replaying) {
      int limit = call.settings().filters.mostCuckooLayers;
      withRoom(filter, limit);
      mostLayers = limit + MOST_LAYERS_PAST_LIMIT;
    }
    return Additions.addEach(
        call, call.get(EXTENDED), count, filter, onlyNew ? unlessPresent : always, false);
  }

  private static CuckooFilter withRoom(CuckooFilter filter, int mostLayers) {
    if (filter.layerCount() >= mostLayers) {
      throw CommandException.verbatim("Maximum expansions reached");
    }
    return filter;
  }

  private void remove(Call call) {
    Key key = call.get(SHRUNK);
    CuckooFilter filter = filters.findToChangeLeniently(call, key);
    if (filter == null) {
      throw CommandException.verbatim("Not found");
    }
    boolean removed = filter.remove(call.get(ITEM));
    if (removed) {
      Filters.changed(call, key);
    }
    call.reply().bool(removed);
  }

  private void compact(Call call) {
    Key key = call.get(COMPACTED);
    CuckooFilter filter = filters.findToChangeLeniently(call, key);
    if (filter == null) {
      throw CommandException.verbatim("Cuckoo filter was not found");
    }
    filter.compact(true);
    Filters.changed(call, key);
    call.reply().ok();
  }

  private CuckooFilter create(Call call, int capacity) {
    FilterSettings defaults = call.settings().filters;
    int slots = defaults.cuckooBucketSlots;
    return create(
        call, Math.max(capacity, 2 * slots), slots, defaults.cuckooMoves, defaults.cuckooExpansion);
  }

  private CuckooFilter create(Call call, int capacity, int slots, int moves, int expansion) {
    Key key = call.get(EXTENDED);
    CuckooFilter filter =
        filters.create(call, key, it -> it.create(capacity, slots, moves, expansion));
    Filters.recordCreation(
        call,
        "CF.RESERVE",
        key,
        capacity,
        "BUCKETSIZE",
        slots,
        "MAXITERATIONS",
        moves,
        "EXPANSION",
        expansion);
    return filter;
  }
}
