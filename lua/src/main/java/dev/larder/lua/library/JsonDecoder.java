package dev.larder.lua.library;

import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.library.JsonTokens.Token;

/// Reads a JSON text, and pushes its value.
final class JsonDecoder {
  private final LuaStack stack;
  private final JsonTokens tokens;
  private final int mostDepth;

  JsonDecoder(LuaStack stack, JsonTokens tokens, int mostDepth) {
    this.stack = stack;
    this.tokens = tokens;
    this.mostDepth = mostDepth;
  }

  void decode() {
    value(tokens.next(), 1);
    expect(tokens.next(), Token.END, "the end");
  }

  private void value(Token token, int depth) {
    switch (token) {
      case STRING -> stack.pushString(tokens.string);
      case NUMBER -> stack.pushNumber(tokens.number);
      case BOOLEAN -> stack.pushBoolean(tokens.truth);
      case NULL -> stack.pushNullPointer();
      case OBJ_BEGIN -> object(depth);
      case ARR_BEGIN -> array(depth);
      default -> throw tokens.unexpected(token, "value");
    }
  }

  private void object(int depth) {
    descend(depth);
    Token token = tokens.next();
    if (token == Token.OBJ_END) {
      return;
    }
    for (; ; token = tokens.next()) {
      expect(token, Token.STRING, "object key string");
      stack.pushString(tokens.string);
      expect(tokens.next(), Token.COLON, "colon");
      value(tokens.next(), depth + 1);
      stack.setField(-3);
      if (ends(Token.OBJ_END, "comma or object end")) {
        return;
      }
    }
  }

  private void array(int depth) {
    descend(depth);
    Token token = tokens.next();
    if (token == Token.ARR_END) {
      return;
    }
    for (int position = 1; ; position++, token = tokens.next()) {
      value(token, depth + 1);
      stack.setElement(-2, position);
      if (ends(Token.ARR_END, "comma or array end")) {
        return;
      }
    }
  }

  private void descend(int depth) {
    if (depth > mostDepth || !stack.tryReserve(3)) {
      throw new LuaError(
          "Found too many nested data structures (" + depth + ") at character " + tokens.offset());
    }
    stack.pushTable(0, 0);
  }

  private boolean ends(Token end, String expected) {
    Token token = tokens.next();
    if (token != end) {
      expect(token, Token.COMMA, expected);
    }
    return token == end;
  }

  private void expect(Token found, Token wanted, String expected) {
    if (found != wanted) {
      throw tokens.unexpected(found, expected);
    }
  }
}
