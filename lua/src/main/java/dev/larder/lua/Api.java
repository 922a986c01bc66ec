package dev.larder.lua;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// The functions of Lua's C API that Larder uses.
///
/// Linking costs time for each distinct signature. Nearly all of these take up to four integers or
/// pointers in registers and ignore the rest, so one signature serves them. A caller narrows the
/// result if it is an `int`.
@SuppressWarnings("restricted")
final class Api {
  static final MemorySegment CHECK_STACK = function("lua_checkstack");
  static final MemorySegment CLOSE = function("lua_close");
  static final MemorySegment CREATE_TABLE = function("lua_createtable");
  static final MemorySegment ENABLE_READ_ONLY = function("lua_enablereadonlytable");
  static final MemorySegment ERROR = function("lua_error");
  static final MemorySegment GC = function("lua_gc");
  static final MemorySegment GET_ALLOCATOR = function("lua_getallocf");
  static final MemorySegment GET_INFO = function("lua_getinfo");
  static final MemorySegment GET_METATABLE = function("lua_getmetatable");
  static final MemorySegment GET_STACK = function("lua_getstack");
  static final MemorySegment GET_TOP = function("lua_gettop");
  static final MemorySegment INSERT = function("lua_insert");
  static final MemorySegment IS_NUMBER = function("lua_isnumber");
  static final MemorySegment IS_READ_ONLY = function("lua_isreadonlytable");
  static final MemorySegment LENGTH = function("lua_objlen");
  static final MemorySegment LOAD_BUFFER = function("luaL_loadbuffer");
  static final MemorySegment NEW_STATE = function("luaL_newstate");
  static final MemorySegment NEXT = function("lua_next");
  static final MemorySegment PCALL = function("lua_pcall");
  static final MemorySegment PUSH_BOOLEAN = function("lua_pushboolean");
  static final MemorySegment PUSH_CLOSURE = function("lua_pushcclosure");
  static final MemorySegment PUSH_NIL = function("lua_pushnil");
  static final MemorySegment PUSH_POINTER = function("lua_pushlightuserdata");
  static final MemorySegment PUSH_STRING = function("lua_pushlstring");
  static final MemorySegment PUSH_VALUE = function("lua_pushvalue");
  static final MemorySegment RAW_GET = function("lua_rawget");
  static final MemorySegment RAW_GET_INDEX = function("lua_rawgeti");
  static final MemorySegment RAW_SET = function("lua_rawset");
  static final MemorySegment RAW_SET_INDEX = function("lua_rawseti");
  static final MemorySegment REFERENCE = function("luaL_ref");
  static final MemorySegment SET_ALLOCATOR = function("lua_setallocf");
  static final MemorySegment SET_ENVIRONMENT = function("lua_setfenv");
  static final MemorySegment SET_HOOK = function("lua_sethook");
  static final MemorySegment SET_METATABLE = function("lua_setmetatable");
  static final MemorySegment SET_TOP = function("lua_settop");
  static final MemorySegment TO_BOOLEAN = function("lua_toboolean");
  static final MemorySegment TO_POINTER = function("lua_touserdata");
  static final MemorySegment TO_STRING = function("lua_tolstring");
  static final MemorySegment TYPE = function("lua_type");
  static final MemorySegment UNREFERENCE = function("luaL_unref");
  static final MemorySegment WHERE = function("luaL_where");

  private static final FunctionDescriptor INTEGERS =
      FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final Linker.Option BRIEF = Linker.Option.critical(false);
  private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(INTEGERS, BRIEF);
  private static final MethodHandle ENTER = Linker.nativeLinker().downcallHandle(INTEGERS);
  private static final MethodHandle PUSH_NUMBER =
      Linker.nativeLinker()
          .downcallHandle(
              function("lua_pushnumber"), FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_DOUBLE), BRIEF);
  private static final MethodHandle TO_NUMBER =
      Linker.nativeLinker()
          .downcallHandle(
              function("lua_tonumber"),
              FunctionDescriptor.of(JAVA_DOUBLE, JAVA_LONG, JAVA_LONG),
              BRIEF);

  private Api() {}

  static MemorySegment function(String name) {
    return MemorySegment.ofAddress(NativeLibrary.symbols().findOrThrow(name).address());
  }

  static long call(MemorySegment function, long state, long first) {
    return call(function, state, first, 0, 0);
  }

  static long call(MemorySegment function, long state, long first, long second) {
    return call(function, state, first, second, 0);
  }

  /// Calls a function that is brief and does not call back into Java.
  static long call(MemorySegment function, long state, long first, long second, long third) {
    try {
      return (long) CALL.invokeExact(function, state, first, second, third);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /// Calls a function that may take long, or call back into Java.
  static long enter(MemorySegment function, long state, long first, long second, long third) {
    try {
      return (long) ENTER.invokeExact(function, state, first, second, third);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static void pushNumber(long state, double number) {
    try {
      PUSH_NUMBER.invokeExact(state, number);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  static double toNumber(long state, long index) {
    try {
      return (double) TO_NUMBER.invokeExact(state, index);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static IllegalStateException failure(Throwable cause) {
    return new IllegalStateException("A call into Lua failed", cause);
  }
}
