package dev.larder.engine.hash;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.store.Bytes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The ways in which a request gives a field's deadline.
enum Timing {
  EX(Arg.integer("seconds"), 1000, true),
  PX(Arg.integer("milliseconds"), 1, true),
  EXAT(Arg.unixTime("unix-time-seconds"), 1000, false),
  PXAT(Arg.unixTime("unix-time-milliseconds"), 1, false);

  /// Redis accepts none later, so a later one could not be handed to it.
  private static final long LATEST_DEADLINE = (1L << 46) - 1;

  private static final List<Timing> ALL = List.of(values());

  @SuppressWarnings("ImmutableEnumChecker")
  final LongArg amount;

  private final int unitMillis;
  private final boolean relative;

  Timing(LongArg amount, int unitMillis, boolean relative) {
    this.amount = amount;
    this.unitMillis = unitMillis;
    this.relative = relative;
  }

  /// One of these, or `alternative`.
  static Syntax options(Flag alternative) {
    Stream<Syntax> timings = ALL.stream().map(timing -> after(timing.name(), timing.amount));
    return optional(
        oneOf("expiration", Stream.concat(timings, Stream.of(alternative)).toArray(Syntax[]::new)));
  }

  static @Nullable Timing named(Bytes word) {
    for (int i = 0; i < ALL.size(); i++) {
      if (word.is(ALL.get(i).name())) {
        return ALL.get(i);
      }
    }
    return null;
  }

  /// Whether giving a field this deadline removes it. While replaying, the stream says when it
  /// goes.
  static boolean isOver(Call call, long deadline) {
    return deadline >= 0 && deadline <= call.now() && !call.session().replaying;
  }

  long deadline(Call call, int word) {
    long given = amount.parse(call.word(word));
    if (given < 0) {
      throw new CommandException("invalid expire time, must be >= 0");
    }
    if (given > (LATEST_DEADLINE - base(call)) / unitMillis) {
      throw CommandException.invalidExpireTime(call.command());
    }
    return base(call) + given * unitMillis;
  }

  /// A deadline as this would give it, rounded up.
  long amountOf(Call call, long deadline) {
    return Math.ceilDiv(deadline - base(call), unitMillis);
  }

  private long base(Call call) {
    return relative ? call.now() : 0;
  }
}
