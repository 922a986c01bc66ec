package dev.larder.engine.filter;

import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.filter.Additions.ITEMS;
import static dev.larder.engine.filter.Additions.NOCREATE;
import static dev.larder.engine.filter.FilterKind.BLOOM;
import static dev.larder.engine.filter.FilterKind.EXTENDED;
import static dev.larder.engine.filter.FilterKind.ITEM;
import static dev.larder.engine.settings.FilterSettings.MOST_CAPACITY;
import static dev.larder.engine.settings.FilterSettings.MOST_EXPANSION;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.settings.FilterSettings;
import dev.larder.store.LongList;
import dev.larder.store.filter.BloomFilter;
import dev.larder.store.filter.Filter;
import dev.larder.store.floating.DoubleParser;
import java.util.List;

/// Commands that create Bloom filters and add to them.
final class BloomCommands {
  /// A higher error rate gets the filter that this one does.
  private static final double HIGHEST_ERROR_RATE = 0.25;

  private static final String IS_FULL = "ERR non scaling filter is full";

  private static final BytesArg ERROR_RATE = Arg.floating("error_rate");
  private static final LongArg CAPACITY = Numbers.named("capacity");
  private static final LongArg EXPANSION = Numbers.named("expansion");
  private static final Flag NONSCALING = Arg.flag("NONSCALING");

  private final Filters<BloomFilter> filters;

  BloomCommands(Filters<BloomFilter> filters) {
    this.filters = filters;
  }

  List<Command> all() {
    return List.of(
        BLOOM
            .command("RESERVE")
            .args(
                EXTENDED,
                ERROR_RATE,
                CAPACITY,
                optional(after("EXPANSION", EXPANSION)),
                optional(NONSCALING))
            .onMismatch(
                (call, word) ->
                    call.word(word).is("EXPANSION")
                        ? new CommandException("no expansion")
                        : CommandException.syntax())
            .flags(WRITE, DENY_OOM)
            .replayedAsChanges()
            .complexity("O(capacity)")
            .summary("Creates a Bloom filter for a number of items and a rate of false positives.")
            .handler(this::reserve),
        BLOOM
            .command("ADD")
            .args(EXTENDED, ITEM)
            .flags(WRITE, DENY_OOM)
            .complexity("O(1)")
            .summary("Adds an item to a Bloom filter, and tells whether it was certainly new.")
            .handler(this::addOne),
        BLOOM
            .command("MADD")
            .args(EXTENDED, repeated(ITEM))
            .flags(WRITE, DENY_OOM)
            .complexity("O(items)")
            .summary(
                "Adds items to a Bloom filter, and tells of each whether it was certainly new.")
            .handler(call -> addAll(call, findOrCreate(call))),
        BLOOM
            .command("INSERT")
            .args(
                EXTENDED,
                optional(after("CAPACITY", CAPACITY)),
                optional(after("ERROR", ERROR_RATE)),
                optional(after("EXPANSION", EXPANSION)),
                optional(NOCREATE),
                optional(NONSCALING),
                ITEMS,
                repeated(ITEM))
            .onMismatch(Additions::mismatch)
            .flags(WRITE, DENY_OOM)
            .complexity("O(items)")
            .summary("As BF.MADD, with a say in whether and how a missing filter is created.")
            .handler(this::insert));
  }

  private void reserve(Call call) {
    double errorRate = DoubleParser.parse(call.get(ERROR_RATE));
    if (Double.isNaN(errorRate)) {
      throw new CommandException("bad error rate");
    } else if (!FilterSettings.isErrorRate(errorRate)) {
      throw new CommandException("error rate must be in the range (0.000000, 1.000000)");
    }
    int capacity =
        Numbers.within(
            Numbers.read(call, CAPACITY, "ERR bad capacity"),
            1,
            MOST_CAPACITY,
            "ERR capacity must be in the range [%d, %d]");
    long expansion = call.has(NONSCALING) ? 0 : call.settings().filters.bloomExpansion;
    if (call.has(EXPANSION)) {
      expansion = Numbers.read(call, EXPANSION, "ERR bad expansion");
      if (expansion != 0 && call.has(NONSCALING)) {
        throw CommandException.verbatim("Nonscaling filters cannot expand");
      }
    }
    String outOfRange = "ERR expansion must be in the range [%d, %d]";
    create(call, capacity, errorRate, Numbers.within(expansion, 0, MOST_EXPANSION, outOfRange));
    call.reply().ok();
  }

  private void addOne(Call call) {
    long outcome = add(call, findOrCreate(call), 1).get(0);
    if (outcome == Filter.FULL) {
      throw CommandException.verbatim(IS_FULL);
    }
    call.reply().bool(outcome == Filter.ADDED);
  }

  private void insert(Call call) {
    FilterSettings defaults = call.settings().filters;
    int capacity =
        Numbers.option(call, CAPACITY, defaults.bloomCapacity, 1, MOST_CAPACITY, "Bad capacity");
    double errorRate =
        call.has(ERROR_RATE) ? DoubleParser.parse(call.get(ERROR_RATE)) : defaults.bloomErrorRate;
    if (!FilterSettings.isErrorRate(errorRate)) {
      throw CommandException.verbatim("Bad error rate");
    }
    int expansion =
        Numbers.option(
            call, EXPANSION, defaults.bloomExpansion, 0, MOST_EXPANSION, "Bad expansion");
    BloomFilter filter = filters.findToChange(call, call.get(EXTENDED));
    if (filter == null && !call.has(NOCREATE)) {
      filter = create(call, capacity, errorRate, call.has(NONSCALING) ? 0 : expansion);
    }
    addAll(call, Filters.existing(filter));
  }

  private static void addAll(Call call, BloomFilter filter) {
    LongList outcomes = add(call, filter, call.count(ITEM));
    call.reply().array(outcomes.size());
    for (int i = 0; i < outcomes.size(); i++) {
      if (outcomes.get(i) == Filter.FULL) {
        call.reply().error(IS_FULL);
      } else {
        call.reply().bool(outcomes.get(i) == Filter.ADDED);
      }
    }
  }

  private static LongList add(Call call, BloomFilter filter, int count) {
    return Additions.addEach(call, call.get(EXTENDED), count, filter, BloomFilter::add, true);
  }

  private BloomFilter findOrCreate(Call call) {
    BloomFilter filter = filters.findToChange(call, call.get(EXTENDED));
    FilterSettings defaults = call.settings().filters;
    return filter != null
        ? filter
        : create(call, defaults.bloomCapacity, defaults.bloomErrorRate, defaults.bloomExpansion);
  }

  private BloomFilter create(Call call, int capacity, double askedErrorRate, int expansion) {
    Key key = call.get(EXTENDED);
    double errorRate = Math.min(askedErrorRate, HIGHEST_ERROR_RATE);
    BloomFilter filter = filters.create(call, key, it -> it.create(capacity, errorRate, expansion));
    Filters.recordCreation(call, "BF.RESERVE", key, errorRate, capacity, "EXPANSION", expansion);
    return filter;
  }
}
