package dev.larder.engine.command;

import java.util.List;

/// One word of a command. A handler passes the same object to [Call] to get its value, and many
/// commands may share it.
public abstract sealed class Arg implements Syntax
    permits KeyArg, BytesArg, LongArg, ChoiceArg, Flag {
  private final String name;
  private final String type;

  /// One of 64, which other arguments may share.
  final long bit;

  Arg(String name, String type) {
    this.name = name;
    this.type = type;
    bit = 1L << name.hashCode();
  }

  public static KeyArg key(String name, KeyAccess... access) {
    return new KeyArg(name, List.of(access));
  }

  public static BytesArg string(String name) {
    return new BytesArg(name, "string");
  }

  public static BytesArg pattern(String name) {
    return new BytesArg(name, "pattern");
  }

  /// A channel or a pattern that the command publishes to, subscribes to or gives up.
  public static ChannelArg channel(String name, ChannelArg.Kind kind) {
    return new ChannelArg(name, kind);
  }

  /// A floating-point number, which its handler parses: commands differ in the precision they keep.
  public static BytesArg floating(String name) {
    return new BytesArg(name, "double");
  }

  public static LongArg integer(String name) {
    return new LongArg(name, "integer");
  }

  public static LongArg unixTime(String name) {
    return new LongArg(name, "unix-time");
  }

  public static <E extends Enum<E>> ChoiceArg<E> choice(String name, Class<E> choices) {
    return new ChoiceArg<>(name, List.of(choices.getEnumConstants()), CommandException.SYNTAX);
  }

  public static Flag flag(String word) {
    return new Flag(word);
  }

  public final String name() {
    return name;
  }

  /// As `COMMAND DOCS` names it.
  public final String type() {
    return type;
  }
}
