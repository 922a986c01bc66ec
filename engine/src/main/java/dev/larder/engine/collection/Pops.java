package dev.larder.engine.collection;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.LongArg;

/// The numbers that the commands which take from lists and from sorted sets have in common.
public final class Pops {
  /// How many to take from one key.
  public static final LongArg COUNT =
      Arg.integer("count")
          .between(0, Long.MAX_VALUE)
          .failingWith("value is out of range, must be positive");

  public static final LongArg KEY_COUNT =
      Arg.integer("numkeys")
          .between(1, Long.MAX_VALUE)
          .failingWith("numkeys should be greater than 0");

  /// How many to take from the first of several keys that has any.
  public static final LongArg MOST =
      Arg.integer("count").between(1, Long.MAX_VALUE).failingWith("count should be greater than 0");

  private Pops() {}
}
