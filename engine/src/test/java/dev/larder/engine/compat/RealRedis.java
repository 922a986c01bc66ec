package dev.larder.engine.compat;

import dev.larder.engine.ManualClock;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Lends out real Redis as one fresh [Subject] after another.
final class RealRedis implements Subject.Source, AutoCloseable {
  /// Commands that leave more behind than `FLUSHALL` removes.
  private static final Set<String> LASTING =
      Set.of("acl", "client", "config", "debug", "eval", "function", "script", "slowlog");

  private static final String END = "end-of-pushes";

  private RedisProcess process = new RedisProcess();
  private boolean needsRestart;

  @Override
  public Subject open(int protocol) {
    if (needsRestart) {
      process.close();
      process = new RedisProcess();
      needsRestart = false;
    }
    return new Loan(protocol);
  }

  @Override
  public void close() {
    process.close();
  }

  private final class Loan implements Subject {
    private final Map<Integer, RespClient> clients = new HashMap<>();
    private final ManualClock clock = new ManualClock();
    private final int protocol;

    Loan(int protocol) {
      this.protocol = protocol;
      process.setClock(clock.millis());
      try (RespClient client = process.connect()) {
        client.call("CONFIG", "SET", "notify-keyspace-events", "");
        client.run("FLUSHALL");
        // As in a TestEngine, what expires stays in memory until it is touched.
        client.run("DEBUG SET-ACTIVE-EXPIRE 0");
      }
    }

    @Override
    public Reply call(int client, List<String> words) {
      needsRestart |= LASTING.contains(words.getFirst().toLowerCase(Locale.ROOT));
      RespClient connection = clients.computeIfAbsent(client, _ -> connect());
      connection.send(words);
      return connection.receive();
    }

    @Override
    public List<Reply> drain(int client, List<String> words) {
      RespClient connection = clients.computeIfAbsent(client, _ -> connect());
      if (!words.isEmpty()) {
        connection.send(words);
      }
      var received = new ArrayList<Reply>();
      // Twice, since Redis sends some pushes only after the replies to all that it read together.
      for (int i = 0; i < 2; i++) {
        connection.send(List.of("PING", END));
        Stream.generate(connection::receive)
            .takeWhile(reply -> !reply.toString().contains(END))
            .forEach(received::add);
      }
      return received;
    }

    @Override
    public void notifyOf(String eventClasses) {
      try (RespClient client = process.connect()) {
        client.call("CONFIG", "SET", "notify-keyspace-events", eventClasses);
      }
    }

    @Override
    public void advance(long millis) {
      clock.advance(Duration.ofMillis(millis));
      process.setClock(clock.millis());
    }

    @Override
    public void close() {
      clients.values().forEach(RespClient::close);
    }

    private RespClient connect() {
      RespClient client = process.connect();
      client.run("HELLO " + protocol);
      return client;
    }
  }
}
