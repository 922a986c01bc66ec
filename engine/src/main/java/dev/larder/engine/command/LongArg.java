package dev.larder.engine.command;

import dev.larder.store.Bytes;
import dev.larder.store.Decimal;

/// A 64-bit integer. It is checked when read or, in an option, as soon as the options are parsed.
public final class LongArg extends Arg {
  private final long least;
  private final long most;
  private final String notAnInteger;
  private final String outOfRange;
  private final boolean checkedLate;

  /// Empty if zero is allowed.
  private final String zero;

  LongArg(String name, String type) {
    this(
        name, type, Long.MIN_VALUE, Long.MAX_VALUE, CommandException.NOT_AN_INTEGER, "", false, "");
  }

  private LongArg(
      String name,
      String type,
      long least,
      long most,
      String notAnInteger,
      String outOfRange,
      boolean checkedLate,
      String zero) {
    super(name, type);
    this.zero = zero;
    this.least = least;
    this.most = most;
    this.notAnInteger = notAnInteger;
    this.outOfRange = outOfRange;
    this.checkedLate = checkedLate;
  }

  public LongArg between(long newLeast, long newMost) {
    return between(
        newLeast,
        newMost,
        "value is out of range, value must between " + newLeast + " and " + newMost);
  }

  public LongArg between(long newLeast, long newMost, String error) {
    return new LongArg(name(), type(), newLeast, newMost, notAnInteger, error, checkedLate, zero);
  }

  /// Gives this error for any bad value.
  public LongArg failingWith(String error) {
    return new LongArg(name(), type(), least, most, error, error, checkedLate, zero);
  }

  /// Puts off the check until the value is read, even in an option.
  public LongArg checkedLate() {
    return new LongArg(name(), type(), least, most, notAnInteger, outOfRange, true, zero);
  }

  public LongArg notZero(String error) {
    return new LongArg(name(), type(), least, most, notAnInteger, outOfRange, checkedLate, error);
  }

  boolean isCheckedLate() {
    return checkedLate;
  }

  /// Reads a word as a value of this argument, or throws its error.
  public long parse(Bytes word) {
    long value = Decimal.parse(word);
    if (!Decimal.isValid(value, word)) {
      throw new CommandException(notAnInteger);
    }
    if (value < least || value > most) {
      throw new CommandException(outOfRange);
    }
    if (value == 0 && !zero.isEmpty()) {
      throw new CommandException(zero);
    }
    return value;
  }
}
