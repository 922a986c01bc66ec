package dev.larder.engine.bitmap;

import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import java.util.List;
import java.util.stream.IntStream;

/// The width and signedness of an integer within a bitmap, such as `i5` or `u8`.
record FieldType(boolean signed, int width) {
  private static final List<FieldType> SIGNED = upTo(true, Long.SIZE);

  /// A reply cannot hold 64 unsigned bits.
  private static final List<FieldType> UNSIGNED = upTo(false, Long.SIZE - 1);

  static FieldType parse(Bytes word) {
    int letter = word.isEmpty() ? 0 : word.at(0);
    List<FieldType> types = letter == 'i' ? SIGNED : letter == 'u' ? UNSIGNED : List.of();
    long width = types.isEmpty() ? 0 : Decimal.parse(word.address() + 1, word.length() - 1L);
    if (width < 1 || width > types.size()) {
      throw new CommandException(
          "Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but"
              + " i64 is.");
    }
    return types.get((int) width - 1);
  }

  long most() {
    return Long.MAX_VALUE >>> (Long.SIZE - width - (signed ? 0 : 1));
  }

  long least() {
    return signed ? ~most() : 0;
  }

  /// The value whose bits are the lowest of `bits`.
  long wrap(long bits) {
    int spare = Long.SIZE - width;
    return signed ? bits << spare >> spare : bits << spare >>> spare;
  }

  /// Positive if `value` is too great for the type, negative if it is too small, and else 0. An
  /// unsigned type takes a negative number for a great one.
  int excess(long value) {
    return value == wrap(value) ? 0 : signed ? Long.signum(value) : 1;
  }

  /// As [#excess], for the true sum of a value of this type and an increment.
  int excessOfSum(long value, long increment) {
    long sum = value + increment;
    boolean overflowsLong = increment < 0 ? sum > value : sum < value;
    return overflowsLong || sum != wrap(sum) ? Long.signum(increment) : 0;
  }

  private static List<FieldType> upTo(boolean signed, int widest) {
    return IntStream.rangeClosed(1, widest).mapToObj(it -> new FieldType(signed, it)).toList();
  }
}
