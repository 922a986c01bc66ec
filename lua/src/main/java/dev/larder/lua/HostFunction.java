package dev.larder.lua;

/// A Java function that scripts can call.
public interface HostFunction {
  /// Finds its arguments on the stack, pushes its results, and returns their number.
  ///
  /// @throws LuaError to raise an error
  int call(LuaStack stack);
}
