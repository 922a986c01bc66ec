package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.lua.Host;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaUnavailableException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// An interpreter that starts when it is first needed, and again after it is closed.
final class Machine implements AutoCloseable {
  private final Host host;
  private final Consumer<Interpreter> setUp;
  private @Nullable Interpreter lua;

  Machine(Host host, Consumer<Interpreter> setUp) {
    this.host = host;
    this.setUp = setUp;
  }

  Interpreter lua() {
    if (lua == null) {
      lua = start();
    }
    return lua;
  }

  long usedBytes() {
    return lua == null ? 0 : lua.usedBytes();
  }

  @Override
  public void close() {
    if (lua != null) {
      lua.close();
      lua = null;
    }
  }

  private Interpreter start() {
    Interpreter started;
    try {
      started = new Interpreter(host);
    } catch (LuaUnavailableException e) {
      throw new CommandException("Scripts cannot run on this server. " + e.getMessage());
    }
    try {
      setUp.accept(started);
      return started;
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
  }
}
