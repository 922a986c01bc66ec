package dev.larder.engine.pubsub;

import dev.larder.engine.client.Session;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.Hasher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A channel or a pattern that has subscribers.
final class Topic implements AutoCloseable {
  /// One session's place among the subscribers.
  static final class Subscription {
    final Topic topic;
    final Session session;
    private int index;

    private Subscription(Topic topic, Session session, int index) {
      this.topic = topic;
      this.session = session;
      this.index = index;
    }
  }

  private static final int CRLF_BYTES = 2;

  final Name name = new Name();

  /// How each of its messages starts: their kind, and the name.
  private final RespBuffer heading = new RespBuffer();

  private final List<Subscription> subscriptions = new ArrayList<>(1);
  private @Nullable Glob glob;

  Topic(String messageKind, Bytes word, Hasher hasher) {
    heading.bulk(messageKind);
    heading.bulk(word);
    long nameAddress = heading.address() + heading.written() - CRLF_BYTES - word.length();
    name.moveTo(new Bytes().moveTo(nameAddress, word.length()), hasher);
  }

  int size() {
    return subscriptions.size();
  }

  List<Session> sessions() {
    return subscriptions.stream().map(subscription -> subscription.session).toList();
  }

  Subscription add(Session session) {
    subscriptions.add(new Subscription(this, session, size()));
    return subscriptions.getLast();
  }

  void remove(Subscription subscription) {
    Subscription last = subscriptions.removeLast();
    if (subscription.index < size()) {
      last.index = subscription.index;
      subscriptions.set(last.index, last);
    }
  }

  /// Whether its name, taken as a pattern, matches a channel's.
  boolean matches(Bytes channel) {
    if (glob == null) {
      glob = new Glob(name.toArray());
    }
    return glob.matches(channel);
  }

  /// Pushes a message to every subscriber, and returns their number.
  ///
  /// @param matched for a pattern, the channel
  int deliver(@Nullable Bytes matched, Bytes message) {
    for (int i = 0; i < subscriptions.size(); i++) {
      Session session = subscriptions.get(i).session;
      if (!session.isClosing()) {
        RespWriter push = session.push(matched == null ? 3 : 4);
        push.raw(heading.address(), heading.written());
        if (matched != null) {
          push.bulk(matched);
        }
        push.bulk(message);
      }
    }
    return size();
  }

  @Override
  public void close() {
    heading.close();
  }
}
