package dev.larder.server.net;

import dev.larder.server.settings.ServerSettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The sockets that a server listens on.
final class Listeners {
  private static final long CLOSE_MILLIS = 1000;

  private final Shared shared;
  private final ServerSettings settings;
  private final Transport transport;
  private final EventLoop loop;
  private final Supplier<EventLoop> connectionLoops;
  private final List<SocketAddress> addresses = new ArrayList<>();
  private final List<ServerChannel> channels = new ArrayList<>();
  private @Nullable Path socketFile;

  Listeners(
      Shared shared, Transport transport, EventLoop loop, Supplier<EventLoop> connectionLoops) {
    this.shared = shared;
    this.settings = shared.settings();
    this.transport = transport;
    this.loop = loop;
    this.connectionLoops = connectionLoops;
  }

  void open(Consumer<Channel> secure) throws IOException {
    if (settings.port != 0) {
      settings.port = openPort(settings.port, _ -> {});
    }
    if (settings.tls.port != 0) {
      settings.tls.port = openPort(settings.tls.port, secure);
    }
    if (!settings.unixSocket.isEmpty()) {
      openUnix(settings.dir.resolve(settings.unixSocket));
    }
    if (addresses.isEmpty()) {
      throw new IOException("Nothing to listen on: set port and bind, or unixsocket");
    }
  }

  List<SocketAddress> addresses() {
    return List.copyOf(addresses);
  }

  /// Frees the ports. Left to the loop's end, io_uring would hold them for a while after it.
  void close() {
    channels.stream()
        .filter(ServerChannel::isOpen)
        .forEach(channel -> channel.close().awaitUninterruptibly(CLOSE_MILLIS));
  }

  void removeSocketFile() throws IOException {
    if (socketFile != null) {
      Files.deleteIfExists(socketFile);
    }
  }

  /// Listens on each address of `bind`, and returns the port, which the system may have chosen.
  private int openPort(int wanted, Consumer<Channel> prepare) throws IOException {
    int port = Math.max(0, wanted);
    boolean everywhere = false;
    // A socket on every IPv6 address takes IPv4 as well, so it must come first.
    for (String spelled :
        settings.bind.stream()
            .sorted(Comparator.comparing(host -> !host.matches("-?::\\*?")))
            .toList()) {
      boolean optional = spelled.startsWith("-");
      String host = optional ? spelled.substring(1) : spelled;
      if (everywhere && host.matches("\\*|0\\.0\\.0\\.0")) {
        continue;
      }
      try {
        InetAddress address =
            InetAddress.getByName(host.equals("*") ? "0.0.0.0" : host.replace("::*", "::"));
        SocketAddress bound =
            listen(
                transport.tcpListener().get(),
                new InetSocketAddress(address, port),
                address instanceof Inet4Address,
                prepare);
        port = ((InetSocketAddress) bound).getPort();
        addresses.add(new InetSocketAddress(address, port));
        everywhere |= address.isAnyLocalAddress();
      } catch (IOException e) {
        String problem = "Cannot listen on " + host + " port " + port + ": " + e.getMessage();
        if (!optional) {
          throw new IOException(problem, e);
        }
        shared.log().log(Level.DEBUG, problem);
      }
    }
    return port;
  }

  private void openUnix(Path file) throws IOException {
    try {
      if (Files.exists(file) && !Files.readAttributes(file, BasicFileAttributes.class).isOther()) {
        throw new IOException("the path is taken by something other than a socket");
      }
      Files.deleteIfExists(file);
      addresses.add(
          listen(
              transport.unixListener().get(),
              transport.unixAddress().apply(file.toString()),
              false,
              _ -> {}));
      socketFile = file;
      if (settings.unixSocketMode != 0) {
        Files.setPosixFilePermissions(file, permissions(settings.unixSocketMode));
      }
    } catch (IOException e) {
      throw new IOException("Cannot listen on the Unix socket " + file + ": " + e.getMessage(), e);
    }
  }

  private SocketAddress listen(
      ServerChannel channel, SocketAddress address, boolean ipv4Only, Consumer<Channel> prepare)
      throws IOException {
    channel.config().setOption(ChannelOption.SO_BACKLOG, settings.backlog);
    channel.pipeline().addLast(new Acceptor(shared, transport, connectionLoops, ipv4Only, prepare));
    loop.register(channel).syncUninterruptibly();
    ChannelFuture bound = channel.bind(address).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      channel.close().awaitUninterruptibly();
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    channels.add(channel);
    return channel.localAddress();
  }

  @SuppressWarnings("EnumOrdinal") // The constants are declared in the order of a mode's bits.
  private static Set<PosixFilePermission> permissions(int mode) {
    return Stream.of(PosixFilePermission.values())
        .filter(permission -> (mode & (0400 >> permission.ordinal())) != 0)
        .collect(Collectors.toSet());
  }
}
