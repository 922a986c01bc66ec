package dev.larder.lua.library;

import dev.larder.lua.HostFunction;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.StringBuild;
import java.util.List;
import java.util.stream.Stream;

/// `cjson`: values to and from JSON. Its settings last as long as the interpreter.
final class Json {
  /// Both directions recurse, so no setting allows more.
  private static final int MOST_DEPTH = 2000;

  /// A number, or one of some words, that a script can read and change.
  static final class Setting {
    private final int least;
    private final int most;
    private final List<String> words;
    int value;

    private Setting(int value, int least, int most, List<String> words) {
      this.value = value;
      this.least = least;
      this.most = most;
      this.words = words;
    }

    static Setting number(int value, int least, int most) {
      return new Setting(value, least, most, List.of());
    }

    static Setting toggle(boolean on, String... moreWords) {
      List<String> words = Stream.concat(Stream.of("off", "on"), Stream.of(moreWords)).toList();
      return new Setting(on ? 1 : 0, 0, 0, words);
    }

    boolean isOn() {
      return value != 0;
    }

    private void update(LuaStack stack, int argument) {
      if (words.isEmpty()) {
        long wanted = stack.integerArgument(argument, value);
        if (wanted < least || wanted > most) {
          throw LuaError.badArgument(1, "expected integer between " + least + " and " + most);
        }
        value = (int) wanted;
      } else if (stack.type(argument) == LuaType.BOOLEAN) {
        value = stack.toBoolean(argument) ? 1 : 0;
      } else if (!stack.type(argument).isAbsent()) {
        String word = stack.stringArgument(argument).text();
        if (!words.contains(word)) {
          throw LuaError.badArgument(argument, "invalid option '" + word + "'");
        }
        value = words.indexOf(word);
      }
    }

    private void push(LuaStack stack) {
      if (words.isEmpty()) {
        stack.pushNumber(value);
      } else if (value <= 1) {
        stack.pushBoolean(isOn());
      } else {
        stack.pushString(words.get(value));
      }
    }
  }

  final Setting sparseAsObject = Setting.toggle(false);
  final Setting sparseRatio = Setting.number(2, 0, Integer.MAX_VALUE);
  final Setting sparseSafeLength = Setting.number(10, 0, Integer.MAX_VALUE);
  final Setting precision = Setting.number(14, 1, 14);
  final Setting encodesInvalidNumbers = Setting.toggle(false, "null");
  final Setting decodesInvalidNumbers = Setting.toggle(true);
  private final Setting encodeDepth = Setting.number(1000, 1, Integer.MAX_VALUE);
  private final Setting decodeDepth = Setting.number(1000, 1, Integer.MAX_VALUE);

  void define(Interpreter lua) {
    lua.define("encode", this::encode);
    lua.define("decode", this::decode);
    lua.define("encode_sparse_array", accessor(sparseAsObject, sparseRatio, sparseSafeLength));
    lua.define("encode_max_depth", accessor(encodeDepth));
    lua.define("decode_max_depth", accessor(decodeDepth));
    lua.define("encode_number_precision", accessor(precision));
    lua.define("encode_keep_buffer", accessor(Setting.toggle(true)));
    lua.define("encode_invalid_numbers", accessor(encodesInvalidNumbers));
    lua.define("decode_invalid_numbers", accessor(decodesInvalidNumbers));
    lua.stack().pushNullPointer();
    lua.stack().setField("null");
  }

  private int encode(LuaStack stack) {
    requireOneArgument(stack);
    StringBuild json = stack.startString();
    new JsonEncoder(this, stack, json, Math.min(encodeDepth.value, MOST_DEPTH)).encode(1, 0);
    stack.pushString(json);
    return 1;
  }

  private int decode(LuaStack stack) {
    requireOneArgument(stack);
    var tokens = new JsonTokens(stack.stringArgument(1), decodesInvalidNumbers.isOn());
    new JsonDecoder(stack, tokens, Math.min(decodeDepth.value, MOST_DEPTH)).decode();
    return 1;
  }

  private static void requireOneArgument(LuaStack stack) {
    if (stack.top() != 1) {
      throw LuaError.badArgument(1, "expected 1 argument");
    }
  }

  private static HostFunction accessor(Setting... settings) {
    return stack -> {
      if (stack.top() > settings.length) {
        throw LuaError.badArgument(settings.length + 1, "found too many arguments");
      }
      stack.setTop(settings.length);
      for (int i = 0; i < settings.length; i++) {
        settings[i].update(stack, i + 1);
        settings[i].push(stack);
      }
      return settings.length;
    };
  }
}
