package dev.larder.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;

/// The stack of the coroutine that is running. Indexes count from 1 at the bottom, or from -1 at
/// the top. Tables are read and written raw, without metamethods.
///
/// A function starts with room for 20 values, and [reserves][#reserve] any more.
public final class LuaStack {
  public static final int GLOBALS = -10_002;
  private static final int REGISTRY = -10_000;

  private static final int OBJECT_BYTES = 64;
  private static final int SLOT_BYTES = 16;
  private static final int NODE_BYTES = 40;

  /// The coroutine.
  long state;

  private final Heap heap;
  private final NativeBuffer lengthHolder = new NativeBuffer();
  private final long lengthAddress = lengthHolder.extend(Long.BYTES);
  private final NativeBuffer copied = new NativeBuffer();
  private final NativeBuffer encoded = new NativeBuffer();
  private final StringBuild build;

  LuaStack(long state, Heap heap) {
    this.state = state;
    this.heap = heap;
    build = new StringBuild(heap);
  }

  public int top() {
    return (int) Api.call(Api.GET_TOP, state, 0);
  }

  public void setTop(int index) {
    Api.call(Api.SET_TOP, state, index);
  }

  public void pop(int count) {
    setTop(-count - 1);
  }

  /// Makes room for more values, and tells whether there was any.
  public boolean tryReserve(int count) {
    return (int) Api.call(Api.CHECK_STACK, state, count) != 0;
  }

  public void reserve(int count) {
    if (!tryReserve(count)) {
      throw new LuaError("stack overflow");
    }
  }

  /// Moves the top value down to `index`.
  public void insert(int index) {
    Api.call(Api.INSERT, state, index);
  }

  public LuaType type(int index) {
    return LuaType.of((int) Api.call(Api.TYPE, state, index));
  }

  public boolean toBoolean(int index) {
    return (int) Api.call(Api.TO_BOOLEAN, state, index) != 0;
  }

  /// Whether it is a number, or a string that spells one.
  public boolean isNumeric(int index) {
    return (int) Api.call(Api.IS_NUMBER, state, index) != 0;
  }

  /// 0 unless it [#isNumeric].
  public double toNumber(int index) {
    return Api.toNumber(state, index);
  }

  /// The length of a string, or what `#` gives for a table.
  public int length(int index) {
    return (int) Api.call(Api.LENGTH, state, index);
  }

  /// Adds a string's bytes to `target`. A number is first replaced by its spelling, on the stack.
  public void appendTo(NativeBuffer target, int index) {
    long address = Api.call(Api.TO_STRING, state, index, lengthAddress);
    long length = Memory.getLong(lengthAddress);
    Memory.expose(address, length);
    try {
      target.append(address, length);
    } finally {
      Memory.conceal(address, length);
    }
  }

  /// A copy of a string, which the caller may change, until the next call of this or [#toText].
  public Bytes toBytes(int index) {
    appendTo(copied.clear(), index);
    return copied.bytes();
  }

  /// A string, with a character for each byte.
  public String toText(int index) {
    return toBytes(index).text();
  }

  public double numberArgument(int index) {
    double number = toNumber(index);
    if (number == 0 && !isNumeric(index)) {
      throw wrongType(index, LuaType.NUMBER);
    }
    return number;
  }

  public long integerArgument(int index, long fallback) {
    return type(index).isAbsent() ? fallback : (long) numberArgument(index);
  }

  /// As [#toBytes].
  public Bytes stringArgument(int index) {
    if (!type(index).isText()) {
      throw wrongType(index, LuaType.STRING);
    }
    return toBytes(index);
  }

  public void pushNil() {
    Api.call(Api.PUSH_NIL, state, 0);
  }

  /// Pushes `cjson.null`.
  public void pushNullPointer() {
    Api.call(Api.PUSH_POINTER, state, 0);
  }

  public void pushBoolean(boolean value) {
    Api.call(Api.PUSH_BOOLEAN, state, value ? 1 : 0);
  }

  public void pushNumber(double value) {
    Api.pushNumber(state, value);
  }

  public void pushString(long address, long length) {
    heap.expect(OBJECT_BYTES + length);
    Api.call(Api.PUSH_STRING, state, address, length);
  }

  public void pushString(Bytes bytes) {
    pushString(bytes.address(), bytes.length());
  }

  public void pushString(Name name) {
    Api.call(Api.PUSH_STRING, state, name.address(), name.length());
  }

  /// Pushes a short text, with a byte for each character, even past the memory limit.
  public void pushString(String text) {
    encoded.clear().append(text.getBytes(ISO_8859_1));
    Api.call(Api.PUSH_STRING, state, encoded.address(), encoded.size());
  }

  /// Starts a string, which ends the one before.
  public StringBuild startString() {
    return build.clear();
  }

  public void pushString(StringBuild string) {
    pushString(string.address(), string.size());
    string.clear();
  }

  public void pushCopy(int index) {
    Api.call(Api.PUSH_VALUE, state, index);
  }

  /// Pushes a table with room for so many elements and other fields.
  public void pushTable(int elements, int fields) {
    heap.expect(OBJECT_BYTES + (long) elements * SLOT_BYTES + (long) fields * NODE_BYTES);
    Api.call(Api.CREATE_TABLE, state, elements, fields);
  }

  /// Pushes a field of the table at a positive index, and returns its type.
  public LuaType pushField(int table, Name name) {
    pushString(name);
    Api.call(Api.RAW_GET, state, table);
    return type(-1);
  }

  public void pushElement(int table, int position) {
    Api.call(Api.RAW_GET_INDEX, state, table, position);
  }

  /// Pops a key, which is nil at first, and pushes the next with its value, if there is one.
  public boolean next(int table) {
    return (int) Api.call(Api.NEXT, state, table) != 0;
  }

  /// Pops a value and the key under it into a table that is not read-only. The key must be neither
  /// nil nor NaN.
  public void setField(int table) {
    heap.expect(NODE_BYTES);
    Api.call(Api.RAW_SET, state, table);
  }

  /// As [#setField], for a key that is not known to be valid.
  public void setAnyField(int table) {
    LuaType key = type(-2);
    if (key == LuaType.NIL || (key == LuaType.NUMBER && Double.isNaN(toNumber(-2)))) {
      throw new LuaError("table index is " + (key == LuaType.NIL ? "nil" : "NaN"));
    }
    setField(table);
  }

  /// Pops a value into the table under it, which is not read-only.
  public void setField(String name) {
    pushString(name);
    insert(-2);
    setField(-3);
  }

  /// As [#setField], for a table that is read-only and has the key already.
  public void overwriteField(int table) {
    Api.call(Api.ENABLE_READ_ONLY, state, table, 0);
    Api.call(Api.RAW_SET, state, table);
    Api.call(Api.ENABLE_READ_ONLY, state, table, 1);
  }

  /// Pops a value into a table that is not read-only.
  public void setElement(int table, int position) {
    heap.expect(SLOT_BYTES);
    Api.call(Api.RAW_SET_INDEX, state, table, position);
  }

  /// Pops a table and makes it the metatable of the one under it, which is not read-only.
  public void setMetatable() {
    Api.call(Api.SET_METATABLE, state, -2);
  }

  /// Pops a table and makes it the globals of the function under it.
  public void setEnvironment() {
    Api.call(Api.SET_ENVIRONMENT, state, -2);
  }

  /// Makes the value on top read-only if it is a table, and so all that it holds and its metatable.
  public void freeze() {
    int value = top();
    reserve(3);
    if (type(value) == LuaType.TABLE) {
      if ((int) Api.call(Api.IS_READ_ONLY, state, value) != 0) {
        return;
      }
      Api.call(Api.ENABLE_READ_ONLY, state, value, 1);
      for (pushNil(); next(value); pop(1)) {
        freeze();
      }
    }
    if ((int) Api.call(Api.GET_METATABLE, state, value) != 0) {
      freeze();
      pop(1);
    }
  }

  /// Pops a value, and keeps it under the number returned until that is [released][#release].
  public int retain() {
    return (int) Api.call(Api.REFERENCE, state, REGISTRY);
  }

  public void pushRetained(int reference) {
    pushElement(REGISTRY, reference);
  }

  public void release(int reference) {
    Api.call(Api.UNREFERENCE, state, REGISTRY, reference);
  }

  /// Lets go of scratch memory that a long string has grown.
  void trim() {
    copied.clear();
    encoded.clear();
    build.clear();
  }

  void close() {
    lengthHolder.close();
    copied.close();
    encoded.close();
    build.close();
  }

  private LuaError wrongType(int index, LuaType expected) {
    return LuaError.badArgument(index, expected.label() + " expected, got " + type(index).label());
  }
}
