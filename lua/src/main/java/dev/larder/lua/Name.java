package dev.larder.lua;

import java.lang.foreign.Arena;

/// A constant string in native memory, for a `static final` field: it is never freed.
public record Name(long address, int length) {
  public static Name of(String ascii) {
    return new Name(Arena.global().allocateFrom(ascii).address(), ascii.length());
  }
}
