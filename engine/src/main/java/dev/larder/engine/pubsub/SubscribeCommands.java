package dev.larder.engine.pubsub;

import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.PUBSUB;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.ChannelArg.Kind;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Commands that begin and end subscriptions. They answer with a push for each name.
final class SubscribeCommands {
  private static final ChannelArg CHANNEL = Arg.channel("channel", Kind.CHANNEL);
  private static final ChannelArg PATTERN = Arg.channel("pattern", Kind.PATTERN);
  private static final ChannelArg SHARD_CHANNEL = Arg.channel("shardchannel", Kind.SHARD_CHANNEL);

  private final Broker broker;

  SubscribeCommands(Broker broker) {
    this.broker = broker;
  }

  List<Command> all() {
    return List.of(
        subscribing("SUBSCRIBE", CHANNEL, "Receives the messages of some channels."),
        subscribing(
            "PSUBSCRIBE",
            PATTERN,
            "Receives the messages of every channel that matches a pattern."),
        subscribing("SSUBSCRIBE", SHARD_CHANNEL, "Receives the messages of some shard channels."),
        unsubscribing("UNSUBSCRIBE", CHANNEL, "Gives up some channels, or all."),
        unsubscribing("PUNSUBSCRIBE", PATTERN, "Gives up some patterns, or all."),
        unsubscribing("SUNSUBSCRIBE", SHARD_CHANNEL, "Gives up some shard channels, or all."));
  }

  private Command subscribing(String name, ChannelArg names, String summary) {
    return declare(name, names, summary)
        .args(repeated(names))
        .handler(call -> subscribe(call, names));
  }

  private Command unsubscribing(String name, ChannelArg names, String summary) {
    return declare(name, names, summary)
        .args(optional(repeated(names)))
        .handler(call -> unsubscribe(call, names));
  }

  private static CommandBuilder declare(String name, ChannelArg names, String summary) {
    return Command.named(name)
        .flags(PUBSUB, NO_SCRIPT, LOADING, STALE)
        .since(names.kind() == Kind.SHARD_CHANNEL ? "7.0.0" : "2.0.0")
        .complexity("O(N) for N names")
        .summary(summary);
  }

  private void subscribe(Call call, ChannelArg names) {
    if (call.isNested() && names.kind() == Kind.SHARD_CHANNEL) {
      throw new CommandException("SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
    }
    broker.requireRoomFor(
        IntStream.range(0, call.count(names))
            .mapToLong(i -> Topics.bytesFor(call.get(names, i)))
            .sum());
    Session session = call.session();
    for (int i = 0; i < call.count(names); i++) {
      broker.topics(names.kind()).subscribe(session, call.get(names, i));
      broker.classify(session);
      confirm(call, i, call.get(names, i), names.kind());
    }
  }

  private void unsubscribe(Call call, ChannelArg names) {
    Topics topics = broker.topics(names.kind());
    Set<Name> held = topics.of(call.session());
    if (call.has(names)) {
      for (int i = 0; i < call.count(names); i++) {
        leave(call, i, call.get(names, i), names.kind());
      }
    } else if (held.isEmpty()) {
      confirm(call, 0, null, names.kind());
    } else {
      for (int i = 0; !held.isEmpty(); i++) {
        // A copy, since a name goes with its last subscriber.
        Name oldest = held.iterator().next();
        leave(
            call,
            i,
            call.scratch().append(oldest.address(), oldest.length()).bytes(),
            names.kind());
      }
    }
  }

  private void leave(Call call, int index, Bytes name, Kind kind) {
    broker.topics(kind).unsubscribe(call.session(), name);
    broker.classify(call.session());
    confirm(call, index, name, kind);
  }

  /// The reply of `EXEC` has one place for each command, which the first confirmation takes.
  private void confirm(Call call, int index, @Nullable Bytes name, Kind kind) {
    RespWriter push = call.reply();
    if (call.isNested() && index == 0) {
      push.push(3);
    } else {
      push = call.session().push(3);
    }
    push.bulk(call.command().name());
    push.bulkOrNil(name);
    push.integer(broker.count(call.session(), kind));
  }
}
