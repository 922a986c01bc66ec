package dev.larder.lua;

/// The type of a value on the stack, in the order of Lua's codes.
public enum LuaType {
  NONE("no value"),
  NIL("nil"),
  BOOLEAN("boolean"),
  /// A light userdata. The only one that scripts meet is `cjson.null`.
  POINTER("userdata"),
  NUMBER("number"),
  STRING("string"),
  TABLE("table"),
  FUNCTION("function"),
  USERDATA("userdata"),
  THREAD("thread");

  private static final LuaType[] BY_CODE = values();

  private final String label;

  LuaType(String label) {
    this.label = label;
  }

  /// As Lua's messages name it.
  public String label() {
    return label;
  }

  public boolean isAbsent() {
    return this == NONE || this == NIL;
  }

  /// Whether Lua takes it where it expects a string.
  public boolean isText() {
    return this == STRING || this == NUMBER;
  }

  static LuaType of(int code) {
    return BY_CODE[code + 1];
  }
}
