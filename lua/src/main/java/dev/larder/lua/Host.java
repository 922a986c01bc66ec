package dev.larder.lua;

/// What an [Interpreter] asks of the program around it.
public interface Host {
  /// The most memory that the interpreter may hold; under 2 GB, so that lengths fit an `int`.
  long memoryLimitBytes();

  /// Asked every few thousand instructions. False stops the script, whatever errors it catches.
  boolean mayContinue();

  /// Hears of a bug in a [HostFunction].
  void fault(Throwable cause);
}
