package dev.larder.engine.tracking;

import dev.larder.engine.client.Session;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A session that has turned tracking on: what it asked for, and how it is told.
final class Tracker {
  /// Which changes it hears of.
  enum Mode {
    /// Those to the keys that it has read.
    DEFAULT,
    /// Those to the keys that it read just after `CLIENT CACHING YES`.
    OPTIN,
    /// Those to the keys that it read, unless just after `CLIENT CACHING NO`.
    OPTOUT,
    /// Those to all keys that have one of its prefixes.
    BCAST
  }

  final Session session;
  final Set<String> prefixes = new TreeSet<>();
  Mode mode = Mode.DEFAULT;

  /// Whether it is not told of its own changes.
  boolean noLoop;

  /// Whether `CLIENT CACHING` applies to its next request.
  boolean cachingGiven;

  /// Who is told in its place.
  @Nullable Session redirect;

  /// Whether a message was lost because that session had gone.
  boolean redirectBroken;

  Tracker(Session session) {
    this.session = session;
  }

  boolean remembersReads() {
    return switch (mode) {
      case DEFAULT -> true;
      case OPTIN -> cachingGiven;
      case OPTOUT -> !cachingGiven;
      case BCAST -> false;
    };
  }

  /// 0 for none.
  long redirectId() {
    return redirect == null ? 0 : redirect.id;
  }

  void invalidate(Bytes key) {
    RespWriter keys = startInvalidation();
    if (keys != null) {
      keys.array(1);
      keys.bulk(key);
    }
  }

  void invalidateAll() {
    RespWriter keys = startInvalidation();
    if (keys != null) {
      keys.nil();
    }
  }

  /// Returns where the array of keys goes, or null if there is no way to send one.
  @Nullable RespWriter startInvalidation() {
    Session receiver = redirect == null ? session : redirect;
    if (receiver.isClosing()) {
      reportBrokenRedirect();
      return null;
    }
    if (receiver.replies.protocol() == 3) {
      RespWriter push = receiver.push(2);
      push.bulk("invalidate");
      return push;
    }
    if (redirect == null || !receiver.isInSubscriberMode()) {
      return null;
    }
    RespWriter push = receiver.push(3);
    push.bulk("message");
    push.bulk("__redis__:invalidate");
    return push;
  }

  private void reportBrokenRedirect() {
    redirectBroken = true;
    if (!session.isClosing() && session.replies.protocol() == 3) {
      RespWriter push = session.push(2);
      push.bulk("tracking-redir-broken");
      push.integer(redirectId());
    }
  }
}
