package dev.larder.sentinel;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.sentinel.raft.Peer;
import dev.larder.sentinel.state.Address;
import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ConfigFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;

/// Servers and sentinels in this JVM, on real sockets.
final class TestGroup implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private final Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<ServerSocket> reserved = new ArrayList<>();

  TestGroup(Path folder) {
    this.folder = folder;
  }

  static void eventually(Executable assertion) {
    while (true) {
      try {
        assertion.execute();
        return;
      } catch (Throwable notYet) {
        if (Thread.currentThread().isInterrupted()) {
          throw new AssertionError(notYet);
        }
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  static Reply ask(LarderServer server, String request) {
    try (var client = new RespClient(server.port())) {
      return client.run(request);
    }
  }

  /// A member whose ports are held until it starts.
  Peer newPeer() throws IOException {
    return new Peer(new Address(HOST, reserve()), reserve());
  }

  LarderServer server(UnaryOperator<LarderServer.Builder> settings) {
    return adopt(
        settings
            .apply(LarderServer.builder().port(0).set("io-threads", "1").set("loglevel", "nothing"))
            .start());
  }

  LarderServer sentinel(Peer self, List<Peer> peers, String lines) throws IOException {
    for (ServerSocket socket : reserved) {
      if (socket.getLocalPort() == self.raftPort()
          || socket.getLocalPort() == self.address().port()) {
        socket.close();
      }
    }
    String text =
        "bind %s\nport %d\nloglevel %s\nsentinel peers %s\n%s"
            .formatted(
                HOST,
                self.address().port(),
                System.getProperty("loglevel", "nothing"),
                peers.stream().map(Peer::toString).collect(Collectors.joining(" ")),
                lines);
    var arguments =
        new Arguments(Optional.empty(), new ConfigFile().read("sentinel.conf", text).directives());
    return adopt(Sentinel.configure(LarderServer.builder().dir(folder), arguments).start());
  }

  <T extends AutoCloseable> T adopt(T resource) {
    opened.push(resource);
    return resource;
  }

  @Override
  public void close() {
    for (AutoCloseable resource : opened) {
      try {
        resource.close();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }

  private int reserve() throws IOException {
    reserved.add(adopt(new ServerSocket(0, 1, InetAddress.getLoopbackAddress())));
    return reserved.getLast().getLocalPort();
  }
}
