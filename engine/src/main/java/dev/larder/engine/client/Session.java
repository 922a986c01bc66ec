package dev.larder.engine.client;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespWriter;

/// One client's state. Fields are guarded by the engine lock.
public final class Session {
  /// What `CLIENT REPLY` has asked for.
  public enum ReplyMode {
    ON,
    OFF,
    /// Set by a command to silence itself and the next one.
    SKIP_NEXT,
    SKIP
  }

  public final long id;
  public final Link link;
  public final RespWriter replies;
  public final long createdAtMillis;

  public long lastCommandAtMillis;
  public String lastCommand = "NULL";
  public int database;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";
  public ReplyMode replyMode = ReplyMode.ON;

  /// Whether its commands leave keys' recency and frequency alone.
  public boolean noTouch;

  /// Whether it is spared when clients' buffers outgrow their budget.
  public boolean noEvict;

  /// Whether it sends an effect stream, which is never refused and to which no key is expired.
  public boolean replaying;

  private final EngineSettings settings;
  private boolean authenticated;
  private boolean closing;

  Session(long id, Link link, EngineSettings settings, long nowMillis) {
    this.id = id;
    this.link = link;
    this.settings = settings;
    replies = link.replies();
    createdAtMillis = nowMillis;
    lastCommandAtMillis = nowMillis;
    authenticated = settings.password.isEmpty();
  }

  /// The thread that runs the session's commands may ask this without the lock.
  public boolean needsAuthentication() {
    return !authenticated && !settings.password.isEmpty();
  }

  public void authenticate() {
    authenticated = true;
  }

  /// Whether it will run no more commands.
  public boolean isClosing() {
    return closing;
  }

  /// Ends the session once the replies so far have been sent. For its own commands to call.
  public void closeAfterReply() {
    closing = true;
  }

  /// Ends the session now.
  public void kill() {
    closing = true;
    link.abort();
  }

  /// Returns to the state of a new connection.
  public void reset() {
    database = 0;
    name = "";
    replyMode = ReplyMode.ON;
    noTouch = false;
    noEvict = false;
    authenticated = settings.password.isEmpty();
    replies.setProtocol(2);
  }
}
