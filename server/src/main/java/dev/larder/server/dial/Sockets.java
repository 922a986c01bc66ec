package dev.larder.server.dial;

import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;

/// Connects sockets that their callers own, so that closing one ends the wait.
public final class Sockets {
  private Sockets() {}

  /// Returns what to read and write: `socket` itself, or one that speaks TLS over it.
  ///
  /// @param sourceAddress where to connect from, or empty to leave that to the system
  /// @param timeoutMillis for connecting, and then for each read
  public static Socket connect(
      Socket socket,
      HostAndPort server,
      String sourceAddress,
      Optional<Tls.Outgoing> tls,
      int timeoutMillis)
      throws IOException {
    if (!sourceAddress.isEmpty()) {
      socket.bind(new InetSocketAddress(sourceAddress, 0));
    }
    socket.connect(new InetSocketAddress(server.host(), server.port()), timeoutMillis);
    socket.setSoTimeout(timeoutMillis);
    socket.setTcpNoDelay(true);
    return tls.isPresent() ? tls.get().secure(socket) : socket;
  }
}
