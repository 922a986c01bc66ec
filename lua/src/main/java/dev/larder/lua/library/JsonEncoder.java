package dev.larder.lua.library;

import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.StringBuild;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.floating.DoublePrinter;
import dev.larder.store.floating.GeneralFormat;
import java.util.HexFormat;

/// Writes Lua values as JSON. Bytes past ASCII go through as they are.
final class JsonEncoder {
  private static final int INVALID_AS_NULL = 2;

  private static final int DELETE = 0x7F;

  private final Json settings;
  private final LuaStack stack;
  private final StringBuild json;
  private final int mostDepth;

  JsonEncoder(Json settings, LuaStack stack, StringBuild json, int mostDepth) {
    this.settings = settings;
    this.stack = stack;
    this.json = json;
    this.mostDepth = mostDepth;
  }

  /// @param index a positive one
  void encode(int index, int depth) {
    LuaType type = stack.type(index);
    switch (type) {
      case NIL, POINTER -> json.add("null");
      case BOOLEAN -> json.add(stack.toBoolean(index) ? "true" : "false");
      case NUMBER -> encodeNumber(stack.toNumber(index));
      case STRING -> encodeString(stack.toBytes(index));
      case TABLE -> encodeTable(index, depth + 1);
      default -> throw refusal(type, "type not supported");
    }
  }

  private void encodeTable(int table, int depth) {
    if (depth > mostDepth || !stack.tryReserve(3)) {
      throw new LuaError("Cannot serialise, excessive nesting (" + depth + ")");
    }
    TableShape shape = TableShape.of(stack, table);
    if (shape.highestPosition() <= 0) {
      encodeObject(table, depth);
    } else if (!isSparse(shape)) {
      encodeArray(table, shape.highestPosition(), depth);
    } else if (settings.sparseAsObject.isOn()) {
      encodeObject(table, depth);
    } else {
      throw refusal(LuaType.TABLE, "excessively sparse array");
    }
  }

  private boolean isSparse(TableShape shape) {
    long ratio = settings.sparseRatio.value;
    return ratio > 0
        && shape.highestPosition()
            > Math.max(shape.size() * ratio, settings.sparseSafeLength.value);
  }

  private void encodeArray(int table, long length, int depth) {
    int element = stack.top() + 1;
    for (long position = 1; position <= length; position++) {
      json.add(position == 1 ? '[' : ',');
      stack.pushElement(table, (int) position);
      encode(element, depth);
      stack.pop(1);
    }
    json.add(']');
  }

  private void encodeObject(int table, int depth) {
    int key = stack.top() + 1;
    json.add('{');
    long start = json.size();
    for (stack.pushNil(); stack.next(table); stack.pop(1)) {
      if (json.size() > start) {
        json.add(',');
      }
      encodeKey(key);
      json.add(':');
      encode(key + 1, depth);
    }
    json.add('}');
  }

  private void encodeKey(int key) {
    LuaType type = stack.type(key);
    switch (type) {
      case STRING -> encodeString(stack.toBytes(key));
      case NUMBER -> {
        json.add('"');
        encodeNumber(stack.toNumber(key));
        json.add('"');
      }
      default -> throw refusal(type, "table key must be a number or string");
    }
  }

  private void encodeString(Bytes string) {
    json.add('"');
    int plainFrom = 0;
    for (int i = 0; i < string.length(); i++) {
      int character = string.at(i);
      if (character < ' '
          || character == '"'
          || character == '/'
          || character == '\\'
          || character == DELETE) {
        json.add(string.address() + plainFrom, i - plainFrom);
        escape(character);
        plainFrom = i + 1;
      }
    }
    json.add(string.address() + plainFrom, string.length() - plainFrom);
    json.add('"');
  }

  private void escape(int character) {
    int known = JsonTokens.ESCAPED.indexOf(character);
    json.add('\\');
    if (known >= 0) {
      json.add(JsonTokens.ESCAPES.charAt(known));
    } else {
      json.add("u" + HexFormat.of().toHexDigits((char) character));
    }
  }

  private void encodeNumber(double number) {
    int precision = settings.precision.value;
    if (DoublePrinter.isInteger(number)
        && Math.abs((long) number) < Decimal.powerOfTen(precision)) {
      json.addDecimal((long) number);
    } else if (Double.isFinite(number)) {
      json.add(GeneralFormat.spell(number, precision));
    } else if (settings.encodesInvalidNumbers.value == INVALID_AS_NULL) {
      json.add("null");
    } else if (settings.encodesInvalidNumbers.isOn()) {
      json.add(Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf");
    } else {
      throw refusal(LuaType.NUMBER, "must not be NaN or Inf");
    }
  }

  private static LuaError refusal(LuaType type, String reason) {
    return new LuaError("Cannot serialise " + type.label() + ": " + reason);
  }
}
