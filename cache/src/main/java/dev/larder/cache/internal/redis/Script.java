package dev.larder.cache.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ScriptOutputType;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// A Lua script. It is sent whole every time: ours are short, and so no server can be without one.
public record Script(String source) {
  /// Makes a script that can call `rise(key)`, which returns, as text, a number above all that it
  /// returned before. The server's clock keeps that true when a restart loses or rewinds the key.
  public static Script withRise(String source) {
    return new Script(
        """
        local function rise(key)
          local time = redis.call('TIME')
          local last = tonumber(redis.call('GET', key) or 0)
          local number = string.format('%016.0f', math.max(last + 1, time[1] * 1e6 + time[2]))
          redis.call('SET', key, number, 'EX', 86400)
          return number
        end
        """
            + source);
  }

  /// The same script, allowed to write to a server that has reached its memory limit.
  public Script evenWhenFull() {
    return new Script("#!lua flags=allow-oom\n" + source);
  }

  /// Runs a script that returns an integer. Arguments other than byte arrays are sent as text.
  public CompletableFuture<Long> number(Session session, List<String> keys, List<?> arguments) {
    return run(session, ScriptOutputType.INTEGER, keys, arguments);
  }

  /// Runs a script that returns an array of strings.
  public CompletableFuture<List<byte[]>> strings(
      Session session, List<String> keys, List<?> arguments) {
    return run(session, ScriptOutputType.MULTI, keys, arguments);
  }

  private <T> CompletableFuture<T> run(
      Session session, ScriptOutputType type, List<String> keys, List<?> arguments) {
    byte[][] encoded =
        arguments.stream()
            .map(
                argument ->
                    argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(UTF_8))
            .toArray(byte[][]::new);
    return session
        .commands()
        .<T>eval(source, type, keys.toArray(String[]::new), encoded)
        .toCompletableFuture();
  }
}
