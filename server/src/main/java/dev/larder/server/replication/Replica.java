package dev.larder.server.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.client.Feed;
import dev.larder.engine.client.Holds;
import dev.larder.engine.client.Session;
import dev.larder.server.settings.HostAndPort;
import dev.larder.store.NativeBuffer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A client that follows this server, or is about to.
public final class Replica implements Feed {
  private static final int BYTES_PER_TURN = 256 << 10;

  enum State {
    /// It has only introduced itself.
    NEW("handshake"),
    AWAITING_SNAPSHOT("wait_bgsave"),
    TAKING_SNAPSHOT("send_bulk"),
    /// It finds the end of a marked snapshot only if nothing follows until it has answered.
    FINDING_MARK("online"),
    STREAMING("online"),
    GONE("gone");

    final String label;

    State(String label) {
      this.label = label;
    }
  }

  final Session session;
  State state = State.NEW;
  String host;
  int port;
  final Set<String> capabilities = new HashSet<>();

  /// Whether it wants a snapshot, and no stream.
  boolean snapshotOnly;

  /// One that came with `SYNC` never says how far it is.
  boolean acknowledges = true;

  @Nullable FullSync sync;
  Moment heardAt = Moment.now();

  /// The offset up to which it has been sent the stream, once that is known.
  long sent = Long.MAX_VALUE;

  long acknowledged = -1;

  /// How much of the effect stream it has, in memory and on its disk.
  long effectsHeld = Holds.NOTHING;

  long effectsOnDisk = Holds.NOTHING;

  private final History history;

  Replica(Session session, History history) {
    this.session = session;
    this.history = history;
    String address = session.link.remoteAddress();
    host = address.substring(0, address.lastIndexOf(':')).replaceAll("^\\[|]$", "");
  }

  /// Where it says that it listens.
  public HostAndPort address() {
    return new HostAndPort(host, port);
  }

  /// Its `run_id`, or nothing if it is no Larder.
  public String runId() {
    return capabilities.stream()
        .filter(word -> word.startsWith(Upstream.RUN_CAPABILITY))
        .map(word -> word.substring(Upstream.RUN_CAPABILITY.length()))
        .findAny()
        .orElse("");
  }

  public boolean isOnline() {
    return state == State.STREAMING || state == State.FINDING_MARK;
  }

  /// The offset up to which it has run the stream, or -1 if it has yet to say.
  public long acknowledged() {
    return acknowledged;
  }

  @Override
  public void fill(boolean heard) {
    if (heard) {
      heardAt = Moment.now();
    }
    if (session.isClosing() || session.link.isBackedUp()) {
      return;
    }
    if (sync != null) {
      sync.fill();
    } else if (state == State.STREAMING && unwrittenBytes() > 0) {
      long until = sent + Math.min(unwrittenBytes(), BYTES_PER_TURN);
      history.backlog().copy(sent, until, session.replies);
      sent = until;
      if (unwrittenBytes() > 0) {
        session.link.wake();
      }
    }
  }

  @Override
  public long unwrittenBytes() {
    return state == State.GONE ? 0 : Math.max(0, history.offset() - sent);
  }

  /// Only Larder and Redis 8 make themselves known.
  boolean mayBeRedis70() {
    return !snapshotOnly && runId().isEmpty() && !capabilities.contains("rdb-channel-repl");
  }

  void stream() {
    state = State.STREAMING;
    heardAt = Moment.now();
    session.link.wake();
  }

  /// Sends text that is no part of the stream.
  void say(String text) {
    try (var bytes = new NativeBuffer()) {
      bytes.append(text.getBytes(ISO_8859_1));
      session.replies.raw(bytes.address(), bytes.size());
    }
    session.link.wake();
  }

  @Override
  public String toString() {
    return port == 0 ? session.link.remoteAddress() : address().toString();
  }
}
