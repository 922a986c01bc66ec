package dev.larder.engine.pubsub;

import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The topics of one kind, and which of them each session has subscribed to.
final class Topics {
  /// What the objects of a subscription to a topic of its own take, rounded up.
  private static final int BYTES_PER_SUBSCRIPTION = 512;

  private final Map<Name, Topic> byName = new LinkedHashMap<>();
  private final Name probe = new Name();
  private final String messageKind;
  private final Hasher hasher;
  private final PerSession<Map<Name, Topic.Subscription>> subscriptions;
  private long heldBytes;

  /// @param onRelease hears of a session that lost its subscriptions by a reset or by closing
  Topics(String messageKind, Hasher hasher, Sessions sessions, Consumer<Session> onRelease) {
    this.messageKind = messageKind;
    this.hasher = hasher;
    subscriptions =
        sessions.perSession(
            held -> {
              held.values().forEach(this::leave);
              held.values().stream().limit(1).forEach(any -> onRelease.accept(any.session));
            });
  }

  /// The memory that a subscription counts as.
  static long bytesFor(Bytes name) {
    return BYTES_PER_SUBSCRIPTION + (long) name.length();
  }

  long heldBytes() {
    return heldBytes;
  }

  int size() {
    return byName.size();
  }

  Collection<Topic> all() {
    return byName.values();
  }

  @Nullable Topic find(Bytes name) {
    return byName.isEmpty() ? null : byName.get(probe.moveTo(name, hasher));
  }

  /// A live view of the names that a session has subscribed to, oldest first.
  Set<Name> of(Session session) {
    Map<Name, Topic.Subscription> held = subscriptions.get(session);
    return held == null ? Set.of() : held.keySet();
  }

  void subscribe(Session session, Bytes name) {
    Topic topic = find(name);
    if (topic == null) {
      topic = new Topic(messageKind, name, hasher);
      byName.put(topic.name, topic);
    }
    Map<Name, Topic.Subscription> held =
        subscriptions.getOrCreate(session, _ -> new LinkedHashMap<>());
    if (!held.containsKey(topic.name)) {
      held.put(topic.name, topic.add(session));
      heldBytes += bytesFor(name);
    }
  }

  void unsubscribe(Session session, Bytes name) {
    Map<Name, Topic.Subscription> held = subscriptions.get(session);
    Topic.Subscription subscription = held == null ? null : held.remove(probe.moveTo(name, hasher));
    if (subscription != null) {
      leave(subscription);
    }
  }

  private void leave(Topic.Subscription subscription) {
    Topic topic = subscription.topic;
    topic.remove(subscription);
    heldBytes -= bytesFor(topic.name);
    if (topic.size() == 0) {
      byName.remove(topic.name);
      topic.close();
    }
  }
}
