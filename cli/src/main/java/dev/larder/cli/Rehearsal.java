package dev.larder.cli;

import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/// Starts a server as `larder` does, uses it and stops it. The launcher has the JVM record this run
/// in its ahead-of-time cache, so that later starts find these classes loaded and linked.
final class Rehearsal {
  private static final List<String> REQUESTS =
      List.of(
          "PING",
          "HELLO 3",
          "CLIENT SETINFO LIB-NAME larder",
          "INFO",
          "CONFIG GET save",
          "SET key value EX 1",
          "GET key",
          "BGSAVE",
          "DEL key");

  private Rehearsal() {}

  public static void main(String[] args) throws Exception {
    int port = freePort();
    Path folder = Files.createTempDirectory("larder-rehearsal");
    String settings =
        "/dev/null --port " + port + " --maxmemory 50% --maxmemory-policy allkeys-lru";
    String[] options =
        Stream.concat(Stream.of(settings.split(" ", -1)), Stream.of("--dir", folder.toString()))
            .toArray(String[]::new);
    var status = new FutureTask<>(() -> Main.run(options));
    Thread.ofPlatform().start(status);
    while (!status.isDone()) {
      try (var client = new RespClient(port)) {
        REQUESTS.forEach(client::run);
        client.send(List.of("SHUTDOWN"));
        client.flush();
        break;
      } catch (UncheckedIOException notYetListening) {
        Thread.sleep(10);
      }
    }
    int exitStatus = status.get();
    Files.deleteIfExists(folder.resolve("dump.rdb"));
    Files.delete(folder);
    System.exit(exitStatus);
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
