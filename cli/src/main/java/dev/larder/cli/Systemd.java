package dev.larder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.epoll.Epoll;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.Optional;

/// Tells systemd how a service of `Type=notify` is doing.
///
/// @param address its datagram socket, where a leading `@` stands for the abstract namespace
record Systemd(String address) {
  /// systemd, if it started this process and `supervised` lets it know.
  static Optional<Systemd> find(String supervised) {
    return Optional.ofNullable(System.getenv("NOTIFY_SOCKET"))
        .filter(address -> !address.isEmpty() && supervised.matches("systemd|auto"))
        .map(Systemd::new);
  }

  /// The JDK has no Unix datagram sockets. Netty's library for epoll does.
  void tell(String state, System.Logger log) {
    byte[] bytes = state.getBytes(UTF_8);
    ByteBuffer message = ByteBuffer.allocateDirect(bytes.length).put(bytes);
    try {
      Epoll.ensureAvailability();
      Socket socket = Socket.newSocketDomainDgram();
      try {
        socket.connect(new DomainSocketAddress(address.replaceFirst("^@", "\0")));
        socket.send(message, 0, bytes.length);
      } finally {
        socket.close();
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      log.log(Level.WARNING, "Cannot reach systemd at " + address + ": " + e.getMessage());
    }
  }
}
