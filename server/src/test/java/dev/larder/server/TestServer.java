package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.ManualClock;
import dev.larder.resp.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// A server on a free port, with a manual clock and three loops, since one would hide races.
public final class TestServer implements AutoCloseable {
  public final ManualClock clock = new ManualClock();
  public final LarderServer server;

  private final List<RespClient> clients = new ArrayList<>();

  public TestServer(Consumer<LarderServer.Builder> configure) {
    var builder = LarderServer.builder().port(0).clock(clock);
    builder.serverSettings().ioThreads = 3;
    configure.accept(builder);
    server = builder.start();
  }

  public TestServer() {
    this(builder -> {});
  }

  public RespClient connect() {
    clients.add(new RespClient(server.port()));
    return clients.getLast();
  }

  @Override
  public void close() {
    server.close();
    clients.forEach(RespClient::close);
    assertThat(server.awaitClose()).as("the server ran without a fault").isTrue();
  }
}
