package dev.larder.server.settings;

import dev.larder.engine.client.Link;
import java.net.InetAddress;

/// Who may use something dangerous.
public enum Access {
  NO,
  YES,
  /// Clients on the loopback interface or the Unix socket.
  LOCAL;

  public boolean allows(Link client) {
    return this == YES
        || (this == LOCAL && (client.isUnixSocket() || isLoopback(client.remoteAddress())));
  }

  private static boolean isLoopback(String hostAndPort) {
    return InetAddress.ofLiteral(hostAndPort.substring(0, hostAndPort.lastIndexOf(':')))
        .isLoopbackAddress();
  }
}
