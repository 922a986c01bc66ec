package dev.larder.engine.compat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EventClasses;
import dev.larder.resp.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Larder's engine. Closing it makes the checks of [TestEngine#close].
final class LarderSubject implements Subject {
  private final TestEngine engine = new TestEngine();
  private final Map<Integer, TestClient> clients = new HashMap<>();
  private final int protocol;

  LarderSubject(int protocol) {
    this.protocol = protocol;
  }

  @Override
  public Reply call(int client, List<String> words) {
    return clients.computeIfAbsent(client, _ -> connect()).call(words);
  }

  @Override
  public List<Reply> drain(int client, List<String> words) {
    TestClient connection = clients.computeIfAbsent(client, _ -> connect());
    if (!words.isEmpty()) {
      connection.send(words);
    }
    return connection.receive();
  }

  @Override
  public void notifyOf(String eventClasses) {
    engine.settings.notifiedEvents = EventClasses.parse(eventClasses).orElseThrow();
  }

  @Override
  public void advance(long millis) {
    engine.advance(millis);
  }

  @Override
  public void close() {
    engine.close();
  }

  private TestClient connect() {
    TestClient client = engine.connect();
    client.run("HELLO " + protocol);
    return client;
  }
}
