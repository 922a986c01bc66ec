package dev.larder.lua;

/// Lua's native library cannot be loaded on this system.
public final class LuaUnavailableException extends RuntimeException {
  LuaUnavailableException(String reason) {
    super(reason);
  }
}
