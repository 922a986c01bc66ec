package dev.larder.engine.filter;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.filter.Filter;
import dev.larder.store.filter.FilterException;

/// What the commands that add items share. Their items are their last words.
final class Additions {
  static final Flag NOCREATE = Arg.flag("NOCREATE");
  static final Flag ITEMS = Arg.flag("ITEMS");

  /// Adds an item, and returns what [Filter#add] does.
  interface Adder<F> {
    int add(F filter, Bytes item);
  }

  private Additions() {}

  /// Adds the last `count` words and returns the outcome for each. If it fails half way, those
  /// before stay added.
  static <F> LongList addEach(
      Call call, Key key, int count, F filter, Adder<F> adder, boolean stopsWhenFull) {
    LongList outcomes = call.scratchList();
    boolean changed = false;
    try {
      for (int word = call.wordCount() - count; word < call.wordCount(); word++) {
        int outcome = adder.add(filter, call.word(word));
        outcomes.add(outcome);
        changed |= outcome == Filter.ADDED;
        call.markApplied(word + 1);
        if (outcome == Filter.FULL && stopsWhenFull) {
          break;
        }
      }
    } catch (FilterException e) {
      throw new CommandException("Insufficient memory to expand filter");
    } finally {
      if (changed) {
        Filters.changed(call, key);
      }
    }
    return outcomes;
  }

  /// The error for an `INSERT` whose words do not fit.
  static CommandException mismatch(Call call, int word) {
    return word < call.wordCount() - 1
        ? CommandException.verbatim("Unknown argument received")
        : CommandException.wrongArity(call.command());
  }
}
