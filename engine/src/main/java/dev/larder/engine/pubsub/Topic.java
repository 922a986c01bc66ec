package dev.larder.engine.pubsub;

import dev.larder.engine.client.Session;
import dev.larder.resp.RespBuffer;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.Hasher;
import dev.larder.store.NativeBuffer;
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

  final Name name = new Name();

  private final NativeBuffer nameBytes = new NativeBuffer();
  private final List<Subscription> subscriptions = new ArrayList<>(1);
  private @Nullable Glob glob;

  Topic(Bytes word, Hasher hasher) {
    name.moveTo(nameBytes.append(word.address(), word.length()).bytes(), hasher);
  }

  int size() {
    return subscriptions.size();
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

  /// Pushes so many encoded elements to every subscriber.
  void deliver(int elements, RespBuffer encoded) {
    for (int i = 0; i < subscriptions.size(); i++) {
      Session session = subscriptions.get(i).session;
      if (!session.isClosing()) {
        session.push(elements).raw(encoded.address(), encoded.written());
      }
    }
  }

  @Override
  public void close() {
    nameBytes.close();
  }
}
