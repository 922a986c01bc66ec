package dev.larder.engine.script;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Link;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;

/// The connection of the session that scripts run their commands on. Its replies stay in memory,
/// and its addresses are those of the client that called the script.
final class ScriptLink implements Link, AutoCloseable {
  final RespBuffer replies = new RespBuffer();
  final Session session;

  ScriptLink(Sessions sessions) {
    session = sessions.unlisted(this);
  }

  /// Starts to act for a client, in RESP2 and on the client's database.
  void begin(Session caller) {
    session.actFor(caller);
    replies.setProtocol(2);
  }

  void end() {
    session.caller = null;
  }

  @Override
  public RespWriter replies() {
    return replies;
  }

  @Override
  public boolean isBackedUp() {
    return false;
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

  @Override
  public long inputBytes() {
    return 0;
  }

  @Override
  public long outputBytes() {
    return 0;
  }

  @Override
  public void wake() {}

  @Override
  public void abort() {}

  @Override
  public void close() {
    replies.close();
  }

  private Link callers() {
    return requireNonNull(session.caller).link;
  }
}
