package dev.larder.engine.script;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Link;
import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;

/// The connection of the session that scripts run their commands on. Its replies stay in memory,
/// and its addresses are those of the client that called the script.
final class ScriptLink extends MemoryLink {
  final Session session;

  ScriptLink(Sessions sessions) {
    session = sessions.unlisted(this);
  }

  /// Starts to act for a client, in RESP2 and on the client's database.
  void begin(Session caller) {
    session.actFor(caller);
    replies().setProtocol(2);
  }

  void end() {
    session.caller = null;
  }

  @Override
  public String remoteAddress() {
    return callers().remoteAddress();
  }

  @Override
  public String localAddress() {
    return callers().localAddress();
  }

  @Override
  public boolean isUnixSocket() {
    return callers().isUnixSocket();
  }

  private Link callers() {
    return requireNonNull(session.caller).link;
  }
}
