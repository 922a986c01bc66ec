package dev.larder.engine.script;

import dev.larder.lua.LuaStack;
import dev.larder.lua.Name;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.Memory;
import dev.larder.store.floating.DoubleParser;

/// Turns a command's reply into a Lua value. The reply is the engine's own, so it is well formed.
final class RepliesToLua {
  private static final int CRLF_BYTES = 2;

  /// The line last read, without its marker.
  private final Bytes line = new Bytes();

  private long at;

  void push(LuaStack stack, long address) {
    at = address;
    pushNext(stack);
  }

  private void pushNext(LuaStack stack) {
    int marker = Memory.getByte(at++);
    readLine();
    switch (marker) {
      case ':' -> stack.pushNumber((double) Decimal.parse(line));
      case '$' -> pushBulk(stack, Decimal.parse(line));
      case '*', '>' -> pushArray(stack, (int) Decimal.parse(line));
      case '+' -> pushTaggedLine(stack, Tags.OK);
      case '-' -> ErrorTables.pushCounted(stack, line.text());
      default -> pushResp3(stack, marker);
    }
  }

  private void pushResp3(LuaStack stack, int marker) {
    switch (marker) {
      case '_' -> stack.pushNil();
      case '#' -> stack.pushBoolean(line.at(0) == 't');
      case '(' -> pushTaggedLine(stack, Tags.BIG_NUMBER);
      case ',' -> {
        startTagged(stack, Tags.DOUBLE);
        stack.pushNumber(DoubleParser.parseSaturating(line.address(), line.length()));
        stack.setField(-3);
      }
      case '=' -> pushVerbatim(stack, Decimal.parse(line));
      case '%', '~' -> pushMapOrSet(stack, marker == '%', (int) Decimal.parse(line));
      case '|' -> {
        pushMapOrSet(stack, true, (int) Decimal.parse(line));
        stack.pop(1);
        pushNext(stack);
      }
      default -> throw new IllegalStateException("A reply starts with byte " + marker);
    }
  }

  private void pushBulk(LuaStack stack, long length) {
    if (length < 0) {
      stack.pushBoolean(false);
    } else {
      stack.pushString(at, length);
      at += length + CRLF_BYTES;
    }
  }

  private void pushArray(LuaStack stack, int size) {
    if (size < 0) {
      stack.pushBoolean(false);
      return;
    }
    stack.reserve(8);
    stack.pushTable(size, 0);
    for (int position = 1; position <= size; position++) {
      pushNext(stack);
      stack.setElement(-2, position);
    }
  }

  private void pushMapOrSet(LuaStack stack, boolean isMap, int size) {
    stack.reserve(12);
    startTagged(stack, isMap ? Tags.MAP : Tags.SET);
    stack.pushTable(0, 0);
    for (int i = 0; i < size; i++) {
      pushNext(stack);
      if (isMap) {
        pushNext(stack);
      } else {
        stack.pushBoolean(true);
      }
      stack.setAnyField(-3);
    }
    stack.setField(-3);
  }

  private void pushVerbatim(LuaStack stack, long length) {
    int prefix = Tags.FORMAT_BYTES + 1;
    startTagged(stack, Tags.VERBATIM);
    startTagged(stack, Tags.FORMAT);
    stack.pushString(at, Tags.FORMAT_BYTES);
    stack.setField(-3);
    stack.pushString(Tags.STRING);
    at += prefix;
    pushBulk(stack, length - prefix);
    stack.setField(-3);
    stack.setField(-3);
  }

  private void pushTaggedLine(LuaStack stack, Name tag) {
    startTagged(stack, tag);
    stack.pushString(line);
    stack.setField(-3);
  }

  private static void startTagged(LuaStack stack, Name tag) {
    stack.pushTable(0, 1);
    stack.pushString(tag);
  }

  private void readLine() {
    long start = at;
    while (Memory.getByte(at) != '\r') {
      at++;
    }
    line.moveTo(start, (int) (at - start));
    at += CRLF_BYTES;
  }
}
