package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.lua.Interpreter;
import dev.larder.lua.Name;
import dev.larder.lua.Sandbox;
import dev.larder.store.Bytes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// The scripts of `EVAL` and `SCRIPT LOAD`, by digest.
final class ScriptCache implements AutoCloseable {
  /// A program that writes its arguments into its scripts would otherwise fill the memory.
  private static final int MOST_EVALUATED = 500;

  private static final Name CHUNK = Name.of("@user_script");

  private final Map<Digest, Script> loaded = new HashMap<>();

  /// Those that only `EVAL` has brought, the least recently used first.
  private final SequencedMap<Digest, Script> evaluated = new LinkedHashMap<>(16, 0.75f, true);

  private final Machine machine;
  private long evictions;

  ScriptCache(Watchdog watchdog, RedisLibrary redis) {
    machine =
        new Machine(
            watchdog,
            lua -> {
              redis.openGlobals(lua, false);
              Invoker.declareArguments(lua.stack());
              Sandbox.seal(lua);
            });
  }

  Machine machine() {
    return machine;
  }

  int size() {
    return loaded.size() + evaluated.size();
  }

  long evictions() {
    return evictions;
  }

  void resetStatistics() {
    evictions = 0;
  }

  @Nullable Script find(Bytes digits) {
    return digits.length() == Digest.DIGITS ? find(Digest.read(digits)) : null;
  }

  /// Finds or compiles a script, which is dropped again once many others have been used since.
  Script evaluate(Bytes source) {
    String digits = Digest.digitsOf(source);
    Digest digest = Digest.parse(digits);
    Script script = find(digest);
    if (script == null) {
      script = compile(digits, source);
      evaluated.put(digest, script);
      if (evaluated.size() > MOST_EVALUATED) {
        machine.lua().stack().release(evaluated.pollFirstEntry().getValue().reference());
        evictions++;
      }
    }
    return script;
  }

  /// Finds or compiles a script, which stays until a flush.
  Script load(Bytes source) {
    String digits = Digest.digitsOf(source);
    return loaded.computeIfAbsent(
        Digest.parse(digits),
        digest ->
            Objects.requireNonNullElseGet(evaluated.remove(digest), () -> compile(digits, source)));
  }

  /// @throws CommandException if the source has a bad shebang
  static Declaration declarationOf(Bytes source) {
    return Shebang.starts(source) ? Shebang.ofScript(source).scriptDeclaration() : Declaration.NONE;
  }

  /// Forgets every script.
  @Override
  public void close() {
    loaded.clear();
    evaluated.clear();
    machine.close();
  }

  private @Nullable Script find(Digest digest) {
    Script script = loaded.get(digest);
    return script != null ? script : evaluated.get(digest);
  }

  private Script compile(String digits, Bytes source) {
    Declaration declaration = declarationOf(source);
    int skipped = declaration.stated() ? Shebang.ofScript(source).bytes() : 0;
    Interpreter lua = machine.lua();
    try {
      if (!lua.compile(source.address() + skipped, source.length() - skipped, CHUNK)) {
        throw new CommandException(
            "Error compiling script (new function): " + lua.stack().toText(-1));
      }
      return new Script(digits, lua.stack().retain(), declaration, false);
    } finally {
      lua.reset();
    }
  }
}
