package dev.larder.engine.stream;

import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads the ids in requests.
final class Ids {
  private static final int LONGEST_BYTES = 127;

  private Ids() {}

  /// `millis-sequence`, or `millis` alone for its first id.
  static StreamId exact(Bytes word) {
    return valid(tryExact(word));
  }

  /// Each occurrence of an argument, so that a bad one is found before any is used.
  static StreamId[] all(Call call, BytesArg arg) {
    var ids = new StreamId[call.count(arg)];
    Arrays.setAll(ids, n -> exact(call.get(arg, n)));
    return ids;
  }

  static @Nullable StreamId tryExact(Bytes word) {
    return parse(word.address(), word.length(), 0);
  }

  /// Whether a word is `millis-*`.
  static boolean leavesSequenceOpen(Bytes word) {
    int length = word.length();
    return length > 2 && dashIn(word.address(), length) == length - 2 && word.at(length - 1) == '*';
  }

  /// The first id of a word that [#leavesSequenceOpen].
  static StreamId open(Bytes word) {
    return valid(parse(word.address(), word.length() - 2, 0));
  }

  /// An id, `-` or `+`.
  static StreamId orEnd(Bytes word, long missingSequence) {
    return word.is("-")
        ? StreamId.MIN
        : word.is("+")
            ? StreamId.MAX
            : valid(parse(word.address(), word.length(), missingSequence));
  }

  /// The first id of a range. `(` before it leaves it out.
  static StreamId start(Bytes word) {
    if (!isExclusive(word)) {
      return orEnd(word, 0);
    }
    StreamId id = valid(parse(word.address() + 1, word.length() - 1, 0));
    if (id.equals(StreamId.MAX)) {
      throw new CommandException("invalid start ID for the interval");
    }
    return id.next();
  }

  static StreamId end(Bytes word) {
    if (!isExclusive(word)) {
      return orEnd(word, -1);
    }
    StreamId id = valid(parse(word.address() + 1, word.length() - 1, -1));
    if (id.equals(StreamId.MIN)) {
      throw new CommandException("invalid end ID for the interval");
    }
    return id.previous();
  }

  private static boolean isExclusive(Bytes word) {
    return word.length() > 1 && word.at(0) == '(';
  }

  private static StreamId valid(@Nullable StreamId id) {
    if (id == null) {
      throw new CommandException("Invalid stream ID specified as stream command argument");
    }
    return id;
  }

  private static @Nullable StreamId parse(long address, int length, long missingSequence) {
    // XCLAIM tries its first option as an id, for which an exception would be too slow.
    if (length == 0 || length > LONGEST_BYTES || Memory.getByte(address) > '9') {
      return null;
    }
    int dash = dashIn(address, length);
    try {
      return new StreamId(
          unsigned(address, dash),
          dash == length ? missingSequence : unsigned(address + dash + 1, length - dash - 1));
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static int dashIn(long address, int length) {
    int dash = 0;
    while (dash < length && Memory.getByte(address + dash) != '-') {
      dash++;
    }
    return dash;
  }

  private static long unsigned(long address, int length) {
    long value = Decimal.parse(address, length);
    return value >= 0
        ? value
        : Long.parseUnsignedLong(new Bytes().moveTo(address, length).text().stripLeading());
  }
}
