package dev.larder.server.security;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Link;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.server.settings.ServerSettings;
import java.net.InetAddress;
import java.util.List;

/// Applies a change of `deny-clients` to those that are connected already.
public final class DeniedClients {
  private DeniedClients() {}

  /// Needs the engine lock. The client that made the change still gets its reply.
  public static void disconnect(Sessions sessions, ServerSettings settings) {
    for (Session session : List.copyOf(sessions.all())) {
      if (isDenied(session, settings)) {
        if (session.equals(sessions.caller())) {
          session.closeAfterReply();
        } else {
          session.kill();
        }
      }
    }
  }

  /// A replica's link to its primary is one that this server made.
  private static boolean isDenied(Session session, ServerSettings settings) {
    return session.type != ClientType.MASTER
        && !session.link.isUnixSocket()
        && settings.denies(InetAddress.ofLiteral(Link.hostOf(session.link.remoteAddress())));
  }
}
