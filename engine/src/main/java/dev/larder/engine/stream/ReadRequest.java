package dev.larder.engine.stream;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.WordCursor;

/// The options of `XREAD` or `XREADGROUP`.
final class ReadRequest {
  static final LongArg COUNT = Arg.integer("count");
  static final LongArg MILLIS =
      Arg.integer("milliseconds").failingWith("timeout is not an integer or out of range");

  private static final int NO_GROUP = 0;

  long most = Long.MAX_VALUE;
  boolean blocking;
  long deadline;
  boolean awaitingAck = true;

  /// The consumer's name follows.
  int groupWord = NO_GROUP;

  final int firstKeyWord;
  final int streams;

  ReadRequest(Call call, boolean forGroup) {
    var words = new WordCursor(call, 1);
    while (!words.take("STREAMS", 1)) {
      takeOption(call, words, forGroup);
    }
    if (words.remaining() % 2 != 0) {
      throw new CommandException(
          "Unbalanced '%s' list of streams: for each stream key an %s must be specified."
              .formatted(call.command().name(), forGroup ? "ID or '>'" : "ID, '+', or '$'"));
    }
    if (forGroup && groupWord == NO_GROUP) {
      throw new CommandException("Missing GROUP option for XREADGROUP");
    }
    firstKeyWord = words.position();
    streams = words.remaining() / 2;
  }

  int idWord(int stream) {
    return firstKeyWord + streams + stream;
  }

  private void takeOption(Call call, WordCursor words, boolean forGroup) {
    if (words.take("BLOCK", 1)) {
      blocking = true;
      deadline = Timeouts.deadline(call, words.next(MILLIS));
    } else if (words.take("COUNT", 1)) {
      long count = words.next(COUNT);
      most = count > 0 ? count : Long.MAX_VALUE;
    } else if (words.take("GROUP", 2)) {
      requireGroup(forGroup, "GROUP");
      groupWord = words.position();
      words.next();
      words.next();
    } else if (words.take("NOACK", 0)) {
      requireGroup(forGroup, "NOACK");
      awaitingAck = false;
    } else {
      throw CommandException.syntax();
    }
  }

  private static void requireGroup(boolean forGroup, String option) {
    if (!forGroup) {
      throw new CommandException(
          "The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
    }
  }
}
