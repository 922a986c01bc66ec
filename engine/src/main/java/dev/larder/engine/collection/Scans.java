package dev.larder.engine.collection;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The arguments and the reply that `SCAN` and its kin for collections share.
public final class Scans {
  private static final int USUAL_COUNT = 10;

  /// Leaves room for any padding, and spares a huge word from being copied.
  private static final int LONGEST_CURSOR_BYTES = 1024;

  public static final BytesArg CURSOR = Arg.string("cursor");
  public static final BytesArg PATTERN = Arg.pattern("pattern");
  private static final LongArg WANTED =
      Arg.integer("count").between(1, Long.MAX_VALUE, "syntax error");
  public static final Syntax MATCH = optional(after("MATCH", PATTERN));
  public static final Syntax COUNT = optional(after("COUNT", WANTED));

  private Scans() {}

  public static long cursor(Call call) {
    Bytes word = call.get(CURSOR);
    long plain = Decimal.parse(word);
    if (plain >= 0) {
      return plain;
    }
    String text = word.length() > LONGEST_CURSOR_BYTES ? "" : word.text().stripLeading();
    try {
      // Redis falls back on C's `strtoull`, which takes a minus sign where the strict form would
      // not.
      return text.matches("-[0-9]+") && !Decimal.isValid(plain, word)
          ? -Long.parseUnsignedLong(text.substring(1))
          : Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw new CommandException("invalid cursor");
    }
  }

  public static long wanted(Call call) {
    return call.getOr(WANTED, USUAL_COUNT);
  }

  /// The error for a word that does not fit, in a command that has no `NOVALUES`.
  public static CommandException mismatch(Call call, int word) {
    return word < call.wordCount() && call.word(word).is("NOVALUES")
        ? new CommandException("NOVALUES option can only be used in HSCAN")
        : CommandException.syntax();
  }

  /// Replies for a missing key, whose options Redis leaves unchecked.
  public static void replyWithNone(Call call) {
    start(call, Members.START, 0);
  }

  /// Replies with the next members that match.
  ///
  /// @param value writes what follows a member's name, if anything does
  public static void reply(Call call, long cursor, Members members, @Nullable LongConsumer value) {
    LongList found = call.scratchList();
    long next = members.scan(cursor, wanted(call), found);
    members.dropHidden(found);
    if (call.has(PATTERN)) {
      var glob = new Glob(call.get(PATTERN).toArray());
      found.retain(member -> glob.matches(members.name(member)));
    }
    start(call, next, (value == null ? 1L : 2L) * found.size());
    for (int i = 0; i < found.size(); i++) {
      call.reply().bulk(members.name(found.get(i)));
      if (value != null) {
        value.accept(found.get(i));
      }
    }
    found.clear();
  }

  /// Starts a reply, whose `elements` follow.
  public static void start(Call call, long nextCursor, long elements) {
    call.reply().array(2);
    call.reply().bulkDecimal(nextCursor);
    call.reply().array(elements);
  }
}
