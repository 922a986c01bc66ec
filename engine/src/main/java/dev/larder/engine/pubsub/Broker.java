package dev.larder.engine.pubsub;

import static dev.larder.engine.collection.Scans.PATTERN;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.ChannelArg.Kind;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.Gates;
import dev.larder.engine.connection.ClientReports;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.MemoryRefusedException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Keeps all subscriptions, and delivers what is published.
public final class Broker implements AutoCloseable {
  private final Topics channels;
  private final Topics patterns;
  private final Topics shardChannels;

  private final SubscriberMode subscriberMode = new SubscriberMode();
  private final Notifier notifier;
  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Gates gates;
  private int subscribers;
  private @Nullable BiConsumer<Bytes, Bytes> relay;

  public Broker(Keyspace keyspace, EngineSettings settings, Sessions sessions, Gates gates) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.gates = gates;
    channels = new Topics("message", keyspace.hasher(), sessions, this::classify);
    patterns = new Topics("pmessage", keyspace.hasher(), sessions, this::classify);
    shardChannels = new Topics("smessage", keyspace.hasher(), sessions, this::classify);
    notifier = new Notifier(settings, keyspace.foreignKeys(), this::publish);
  }

  public List<Command> commands() {
    return Stream.of(new SubscribeCommands(this).all(), new PublishCommands(this).all())
        .flatMap(List::stream)
        .toList();
  }

  public void addTo(Info info, ClientReports clientReports) {
    info.add(InfoSection.CLIENTS, fields -> fields.put("pubsub_clients", subscribers));
    info.add(
        InfoSection.STATS,
        fields -> {
          fields.put("pubsub_channels", channels.size());
          fields.put("pubsub_patterns", patterns.size());
          fields.put("pubsubshard_channels", shardChannels.size());
        });
    clientReports.describeWith(
        (session, fields) -> {
          fields.put("sub", channels.of(session).size());
          fields.put("psub", patterns.of(session).size());
          fields.put("ssub", shardChannels.of(session).size());
        });
  }

  /// The names of one kind that a session has subscribed to.
  public List<String> subscriptions(Session session, Kind kind) {
    return topics(kind).of(session).stream().map(Name::text).toList();
  }

  /// Sends a message to a channel's subscribers, and then to those of each pattern that matches.
  /// Returns the number of copies sent.
  public long publish(Bytes channel, Bytes message) {
    long copies = deliver(channels.find(channel), message);
    if (patterns.size() == 0) {
      return copies;
    }
    for (Topic pattern : patterns.all()) {
      if (pattern.matches(channel)) {
        copies += pattern.deliver(channel, message);
      }
    }
    return copies;
  }

  /// Has `PUBLISH` hand each channel and message to `newRelay`, and no longer to the replicas.
  public void relayWith(BiConsumer<Bytes, Bytes> newRelay) {
    relay = newRelay;
  }

  /// Ends the subscriptions to some shard channels, and tells their subscribers.
  public void dropShardChannels(Predicate<Bytes> dropped) {
    for (Topic topic :
        shardChannels.all().stream().filter(any -> dropped.test(any.name)).toList()) {
      String name = topic.name.text();
      for (Session session : topic.sessions()) {
        shardChannels.unsubscribe(session, topic.name);
        classify(session);
        RespWriter push = session.push(3);
        push.bulk("sunsubscribe");
        push.bulk(name);
        push.integer(count(session, Kind.SHARD_CHANNEL));
      }
    }
  }

  /// Tells whether there is a relay, which then has the message.
  boolean relay(Bytes channel, Bytes message) {
    if (relay != null) {
      relay.accept(channel, message);
    }
    return relay != null;
  }

  long publishToShard(Bytes channel, Bytes message) {
    return deliver(shardChannels.find(channel), message);
  }

  Topics topics(Kind kind) {
    return switch (kind) {
      case CHANNEL -> channels;
      case PATTERN -> patterns;
      case SHARD_CHANNEL -> shardChannels;
    };
  }

  /// Refuses further subscriptions before they fill the Java heap, which all clients need.
  void requireRoomFor(long bytes) {
    long heldBytes = channels.heldBytes() + patterns.heldBytes() + shardChannels.heldBytes();
    MemoryRefusedException.requireWithin(heldBytes + bytes, settings.mostWorkingBytes / 2);
  }

  /// The count that a confirmation carries, in which shard channels stand apart.
  int count(Session session, Kind kind) {
    return kind == Kind.SHARD_CHANNEL
        ? shardChannels.of(session).size()
        : channels.of(session).size() + patterns.of(session).size();
  }

  /// Call after changing a session's subscriptions.
  void classify(Session session) {
    boolean subscribed = count(session, Kind.CHANNEL) + count(session, Kind.SHARD_CHANNEL) > 0;
    if (subscribed && session.type == ClientType.NORMAL) {
      session.type = ClientType.PUBSUB;
      if (subscribers++ == 0) {
        gates.set(subscriberMode, true);
        keyspace.listen(notifier);
      }
    } else if (!subscribed && session.type == ClientType.PUBSUB) {
      session.type = ClientType.NORMAL;
      if (--subscribers == 0) {
        gates.set(subscriberMode, false);
        keyspace.stopListening(notifier);
      }
    }
  }

  @Override
  public void close() {

    notifier.close();
  }

  private static int deliver(@Nullable Topic channel, Bytes message) {
    return channel == null ? 0 : channel.deliver(null, message);
  }
}
