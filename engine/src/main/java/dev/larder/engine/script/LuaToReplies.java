package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.STRING;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.stats.CommandStats;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.Name;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;

/// Turns what a script returns into its reply.
final class LuaToReplies {
  /// A table can hold itself.
  private static final int MOST_DEPTH = 1000;

  /// What a value counts as, besides its bytes.
  private static final int VALUE_BYTES = 16;

  private static final int MOST_SHORT_LIST = 6;

  private final LuaStack stack;
  private final RespWriter reply;
  private final CommandStats stats;
  private final boolean hasBooleans;

  /// Tables can share their elements, so a small result can spell an endless reply.
  private long allowedBytes;

  private boolean failed;

  /// @param protocol the one that the script has asked to get replies in
  LuaToReplies(LuaStack stack, Call call, int protocol, CommandStats stats) {
    this.stack = stack;
    this.stats = stats;
    reply = call.reply();
    hasBooleans = protocol == 3;
    allowedBytes = call.settings().scriptMemoryBytes;
  }

  /// Writes the value on top, and returns false if it is an error.
  boolean write() {
    write(stack.top(), 0);
    return !failed;
  }

  /// `index` is the top, and is again afterwards.
  private void write(int index, int depth) {
    spend(VALUE_BYTES);
    switch (stack.type(index)) {
      case NUMBER -> reply.integer((long) stack.toNumber(index));
      case STRING -> reply.bulk(bytes(index));
      case BOOLEAN -> writeBoolean(stack.toBoolean(index));
      case TABLE -> {
        writeTable(index, depth);
        stack.setTop(index);
      }
      default -> reply.nil();
    }
  }

  private void writeBoolean(boolean value) {
    if (hasBooleans) {
      reply.bool(value);
    } else if (value) {
      reply.integer(1);
    } else {
      reply.nil();
    }
  }

  private void writeTable(int table, int depth) {
    if (depth >= MOST_DEPTH || !stack.tryReserve(6)) {
      reply.error("ERR reached lua stack limit");
    } else if (isShortList(table)) {
      writeArray(table, stack.length(table), depth + 1);
    } else if (has(table, ErrorTables.ERR, LuaType.STRING)) {
      writeError(table, depth);
    } else if (has(table, Tags.OK, LuaType.STRING)) {
      reply.simple(bytes(-1).text());
    } else if (has(table, Tags.DOUBLE, LuaType.NUMBER)) {
      reply.floating(stack.toNumber(-1));
    } else if (has(table, Tags.BIG_NUMBER, LuaType.STRING)) {
      reply.bigNumber(bytes(-1).text().replace('\r', ' ').replace('\n', ' '));
    } else if (isVerbatim(table)) {
      reply.verbatim((stack.toText(-2) + "   ").substring(0, Tags.FORMAT_BYTES), bytes(-1).text());
    } else if (has(table, Tags.MAP, LuaType.TABLE)) {
      writeMapOrSet(table + 1, true, depth + 1);
    } else if (has(table, Tags.SET, LuaType.TABLE)) {
      writeMapOrSet(table + 1, false, depth + 1);
    } else {
      writeArray(table, sizeOfArray(table), depth + 1);
    }
  }

  private void writeError(int table, int depth) {
    String error = bytes(-1).text();
    reply.error(error);
    if (!ErrorTables.isCounted(stack, table)) {
      stats.countError(error);
    }
    failed |= depth == 0;
  }

  /// Whether its only keys are 1 to n, for an n that makes this cheaper than looking for each tag.
  private boolean isShortList(int table) {
    stack.pushNil();
    for (int position = 1; stack.next(table); position++) {
      if (position > MOST_SHORT_LIST
          || stack.type(-2) != LuaType.NUMBER
          || stack.toNumber(-2) != position) {
        stack.setTop(table);
        return false;
      }
      stack.pop(1);
    }
    return true;
  }

  /// An array ends at its first nil.
  private int sizeOfArray(int table) {
    int size = 0;
    for (stack.pushElement(table, 1);
        stack.type(-1) != LuaType.NIL;
        stack.pushElement(table, size + 1)) {
      size++;
      stack.pop(1);
    }
    stack.pop(1);
    return size;
  }

  private void writeArray(int table, int size, int depth) {
    reply.array(size);
    for (int position = 1; position <= size; position++) {
      stack.pushElement(table, position);
      write(table + 1, depth);
      stack.pop(1);
    }
  }

  private void writeMapOrSet(int table, boolean isMap, int depth) {
    int size = 0;
    for (stack.pushNil(); stack.next(table); stack.pop(1)) {
      size++;
    }
    if (isMap) {
      reply.map(size);
    } else {
      reply.set(size);
    }
    for (stack.pushNil(); stack.next(table); stack.pop(1)) {
      stack.pushCopy(table + 1);
      write(table + 3, depth);
      stack.pop(1);
      if (isMap) {
        write(table + 2, depth);
      }
    }
  }

  /// If so, leaves its format and its string on top.
  private boolean isVerbatim(int table) {
    if (!has(table, Tags.VERBATIM, LuaType.TABLE)) {
      return false;
    }
    if (has(table + 1, Tags.FORMAT, LuaType.STRING)
        && has(table + 1, Tags.STRING, LuaType.STRING)) {
      return true;
    }
    stack.setTop(table);
    return false;
  }

  /// Pushes the field if it has that type.
  private boolean has(int table, Name field, LuaType type) {
    boolean found = stack.pushField(table, field) == type;
    if (!found) {
      stack.pop(1);
    }
    return found;
  }

  private Bytes bytes(int index) {
    Bytes bytes = stack.toBytes(index);
    spend(bytes.length());
    return bytes;
  }

  private void spend(long bytes) {
    allowedBytes -= bytes;
    if (allowedBytes < 0) {
      throw new CommandException("The script's reply is larger than lua-memory-limit");
    }
  }
}
