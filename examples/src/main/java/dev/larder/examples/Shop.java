package dev.larder.examples;

import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// Four instances of the shop, with a new database and an emptied cache server.
public final class Shop implements AutoCloseable {
  static final int INSTANCES = 4;

  private final Catalog catalog = new Catalog();
  private final RespClient server;
  private final List<Products> instances;

  /// Opens the instances.
  ///
  /// @param port of a server on this machine that holds nothing worth keeping
  public Shop(int port, Products.Caching caching, Duration lifetime) {
    server = new RespClient(port);
    command("FLUSHALL");
    instances =
        Stream.generate(() -> caching.open("redis://127.0.0.1:" + port, catalog, lifetime))
            .limit(INSTANCES)
            .toList();
  }

  public Catalog catalog() {
    return catalog;
  }

  /// The instance that a load balancer gives the request of this number.
  public Products instance(long request) {
    return instances.get((int) (request % INSTANCES));
  }

  /// Sends the server a command that must not fail.
  void command(String... words) {
    var reply = server.call(words);
    if (reply.isError()) {
      throw new IllegalStateException(String.join(" ", words) + " failed: " + reply);
    }
  }

  @Override
  public void close() {
    instances.forEach(Products::close);
    server.close();
    catalog.close();
  }
}
