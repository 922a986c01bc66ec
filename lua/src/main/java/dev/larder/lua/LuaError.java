package dev.larder.lua;

import static java.util.Objects.requireNonNull;

/// Thrown by a [HostFunction] to raise an error in the script that called it.
public final class LuaError extends RuntimeException {
  enum Kind {
    /// A message, which gains the place of the call.
    MESSAGE,
    /// The same, which also gains the function's name.
    ARGUMENT,
    /// The value on top of the stack.
    VALUE
  }

  final Kind kind;
  final int argument;

  public LuaError(String message) {
    this(Kind.MESSAGE, 0, message);
  }

  private LuaError(Kind kind, int argument, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.argument = argument;
  }

  public static LuaError badArgument(int argument, String problem) {
    return new LuaError(Kind.ARGUMENT, argument, problem);
  }

  /// Raises the value on top of the stack, as it is.
  public static LuaError ofTopValue() {
    return new LuaError(Kind.VALUE, 0, "");
  }

  public static LuaError outOfMemory() {
    return new LuaError("not enough memory");
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
