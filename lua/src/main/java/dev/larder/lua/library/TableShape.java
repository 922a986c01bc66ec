package dev.larder.lua.library;

import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;

/// What tells an array from a map.
///
/// @param size the number of keys
/// @param highestPosition the greatest of them, or [#NOT_POSITIONS] unless all are whole numbers
///   from 1
record TableShape(int size, long highestPosition) {
  static final long NOT_POSITIONS = -1;

  /// Needs room for two values.
  static TableShape of(LuaStack stack, int table) {
    int size = 0;
    long highest = 0;
    for (stack.pushNil(); stack.next(table); stack.pop(1)) {
      size++;
      if (highest != NOT_POSITIONS) {
        double key = stack.type(-2) == LuaType.NUMBER ? stack.toNumber(-2) : 0;
        highest = key >= 1 && key == Math.rint(key) ? Math.max(highest, (long) key) : NOT_POSITIONS;
      }
    }
    return new TableShape(size, highest);
  }
}
