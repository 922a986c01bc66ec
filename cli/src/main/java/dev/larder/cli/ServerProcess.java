package dev.larder.cli;

import dev.larder.engine.info.Versions;
import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.process.LineLog;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs a server as this process's one job.
final class ServerProcess {
  private final List<String> subcommand;
  private final List<String> arguments;
  private final BiConsumer<LarderServer.Builder, Arguments> configure;
  private byte[] standardInput = {};

  ServerProcess(List<String> arguments) {
    this(List.of(), arguments, LarderServer.Builder::arguments);
  }

  /// @param subcommand the words before the arguments
  ServerProcess(
      List<String> subcommand,
      List<String> arguments,
      BiConsumer<LarderServer.Builder, Arguments> configure) {
    this.subcommand = subcommand;
    this.configure = configure;
    this.arguments = arguments;
  }

  /// Returns the exit status, once the server has stopped or gone to the background.
  int run() throws IOException, InterruptedException {
    LarderServer.Builder builder =
        LarderServer.builder().log(new LineLog(System.out::print)).dir(Path.of(""));
    configure.accept(builder, Arguments.parse(arguments, this::readStandardInput));
    Optional<Systemd> systemd = Systemd.find(builder.get("supervised"));
    boolean inBackground = systemd.isEmpty() && builder.get("daemonize").equals("yes");
    if (inBackground && !Daemon.isThisProcess()) {
      return Daemon.spawn(
          Stream.concat(subcommand.stream(), arguments.stream()).toList(), standardInput);
    }

    var listening = new CompletableFuture<LarderServer>();
    Signals.onTermination(name -> stop(listening.join(), name, systemd));
    Child.whenOrphaned(() -> stop(listening.join(), "TERM", systemd));
    try (LarderServer server = builder.start(listening::complete)) {
      if (server.isClosing()) {
        return server.awaitClose() ? 0 : 1;
      }
      announce(server);
      systemd.ifPresent(
          supervisor ->
              supervisor.tell("READY=1\nSTATUS=Ready to accept connections", server.log()));
      if (systemd.isEmpty() && builder.get("supervised").matches("upstart|systemd")) {
        server.log().log(
            Level.WARNING, "Not supervised: only systemd is supported, through NOTIFY_SOCKET");
      }
      if (inBackground) {
        Daemon.detach();
      }
      return server.awaitClose() ? 0 : 1;
    }
  }

  private static void stop(LarderServer server, String signal, Optional<Systemd> systemd) {
    server.log().log(Level.INFO, "Shutting down on SIG" + signal);
    systemd.ifPresent(supervisor -> supervisor.tell("STOPPING=1", server.log()));
    server.closeAsOnSignal(signal.equals("INT"));
  }

  private static void announce(LarderServer server) {
    System.Logger log = server.log();
    String addresses =
        server.addresses().stream().map(ServerProcess::spell).collect(Collectors.joining(", "));
    log.log(Level.INFO, "Larder " + Versions.LARDER + " listens on " + addresses);
    // Redis's words, which test containers and scripts wait for.
    log.log(
        Level.INFO,
        "Ready to accept connections "
            + (server.port() != 0 ? "tcp" : server.tlsPort() != 0 ? "tls" : "unix"));
  }

  private static String spell(SocketAddress address) {
    return address instanceof InetSocketAddress tcp
        ? NetUtil.toSocketAddressString(tcp)
        : address.toString();
  }

  private byte[] readStandardInput() {
    try {
      standardInput = System.in.readAllBytes();
      return standardInput;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read standard input: " + e.getMessage(), e);
    }
  }
}
