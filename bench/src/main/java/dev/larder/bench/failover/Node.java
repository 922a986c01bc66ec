package dev.larder.bench.failover;

import dev.larder.bench.harness.Info;
import dev.larder.bench.harness.Programs;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// A server or a sentinel, which can be killed, frozen and restarted.
public final class Node {
  private static final int TIMEOUT_MILLIS = 3000;

  private final Path folder;
  private final int port;
  private final List<String> command;
  private volatile Process process;
  private volatile boolean frozen;

  /// Nodes reach each other only if they are on the same side.
  volatile int side;

  Node(Path folder, int port, List<String> command) {
    this.folder = folder;
    this.port = port;
    this.command = command;
    process = spawn();
  }

  public int port() {
    return port;
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
    frozen = false;
  }

  public void freeze() {
    frozen = true;
    Programs.signal(process, "STOP");
  }

  /// Ends whatever fault it has.
  public void heal() {
    side = 0;
    if (frozen) {
      Programs.signal(process, "CONT");
      frozen = false;
    } else if (!process.isAlive()) {
      process = spawn();
    }
  }

  /// The reply to a request, unless that is an error, or there is none.
  public Optional<Reply> ask(String... request) {
    if (frozen) {
      return Optional.empty();
    }
    try (RespClient client = connect(TIMEOUT_MILLIS)) {
      return Optional.of(client.call(request)).filter(reply -> !reply.isError());
    } catch (UncheckedIOException e) {
      return Optional.empty();
    }
  }

  /// A field of `INFO`, or an empty text.
  String info(String field) {
    return ask("INFO").flatMap(reply -> new Info(reply).field(field)).orElse("");
  }

  RespClient connect(int timeoutMillis) {
    return new RespClient(
        RespClient.connect(
            new Socket(),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
            timeoutMillis));
  }

  /// The loopback address that the connections of the node with this port come from.
  static String sourceAddress(int port) {
    return "127.1." + (port >> 8) + "." + (port & 0xFF);
  }

  private Process spawn() {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
