package dev.larder.engine.pubsub;

import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.MAY_REPLICATE;
import static dev.larder.engine.command.CommandFlag.PUBSUB;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChannelArg;
import dev.larder.engine.command.ChannelArg.Kind;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import java.util.List;
import java.util.function.Predicate;

/// Commands that send messages, and ask who would get them.
final class PublishCommands {
  private static final ChannelArg CHANNEL = Arg.channel("channel", Kind.CHANNEL);
  private static final ChannelArg SHARD_CHANNEL = Arg.channel("shardchannel", Kind.SHARD_CHANNEL);
  private static final BytesArg MESSAGE = Arg.string("message");
  private static final BytesArg PATTERN = Arg.pattern("pattern");
  private static final BytesArg NAME = Arg.string("channel");

  /// Visiting a subscriber or a pattern takes about as long as copying this much.
  private static final long VISIT_BYTES = 64;

  private final Broker broker;

  PublishCommands(Broker broker) {
    this.broker = broker;
  }

  List<Command> all() {
    return List.of(
        declare("PUBLISH", "2.0.0")
            .args(CHANNEL, MESSAGE)
            .flags(FAST, MAY_REPLICATE)
            .brief()
            .complexity("O(N+P) for N receivers and P patterns")
            .summary("Sends a message to a channel, and gives the number of copies sent.")
            .handler(this::publish),
        declare("SPUBLISH", "7.0.0")
            .args(SHARD_CHANNEL, MESSAGE)
            .flags(FAST, MAY_REPLICATE)
            .brief()
            .complexity("O(N) for N receivers")
            .summary("Sends a message to a shard channel, and gives the number of copies sent.")
            .handler(this::publishToShard),
        Command.named("PUBSUB")
            .since("2.8.0")
            .complexity("Depends on the subcommand")
            .summary("Describes the subscriptions.")
            .subcommands(
                listing("CHANNELS", "2.8.0", Kind.CHANNEL, "channels"),
                counting("NUMSUB", "2.8.0", Kind.CHANNEL, "channels"),
                declare("PUBSUB NUMPAT", "2.8.0")
                    .complexity("O(1)")
                    .summary("Gives the number of patterns that have subscribers.")
                    .handler(call -> call.reply().integer(broker.topics(Kind.PATTERN).size())),
                listing("SHARDCHANNELS", "7.0.0", Kind.SHARD_CHANNEL, "shard channels"),
                counting("SHARDNUMSUB", "7.0.0", Kind.SHARD_CHANNEL, "shard channels"))
            .container());
  }

  private static CommandBuilder declare(String name, String since) {
    return Command.named(name).flags(PUBSUB, LOADING, STALE).since(since);
  }

  private Command listing(String word, String since, Kind kind, String what) {
    return declare("PUBSUB " + word, since)
        .args(optional(PATTERN))
        .onMismatch(Command.Mismatch.SEE_HELP)
        .complexity("O(N) for N " + what)
        .summary(
            "Lists the " + what + " that have subscribers, or those of them that match a pattern.")
        .handler(call -> list(call, broker.topics(kind)));
  }

  private Command counting(String word, String since, Kind kind, String what) {
    return declare("PUBSUB " + word, since)
        .args(optional(repeated(NAME)))
        .complexity("O(N) for N names")
        .summary("Gives the number of subscribers of each of some " + what + ".")
        .handler(call -> count(call, broker.topics(kind)));
  }

  private void publish(Call call) {
    call.addOtherBytes(broker.topics(Kind.PATTERN).size() * VISIT_BYTES);
    answer(call, broker.publish(call.get(CHANNEL), call.get(MESSAGE)));
    if (!broker.relay(call.get(CHANNEL), call.get(MESSAGE))) {
      forwardToReplicas(call);
    }
  }

  private void publishToShard(Call call) {
    answer(call, broker.publishToShard(call.get(SHARD_CHANNEL), call.get(MESSAGE)));
    forwardToReplicas(call);
  }

  private static void answer(Call call, long copies) {
    call.addOtherBytes(copies * (VISIT_BYTES + call.get(MESSAGE).length()));
    call.reply().integer(copies);
  }

  private static void forwardToReplicas(Call call) {
    RespWriter forwarded =
        call.keyspace().effects().addForReplicas(call.session().database, call.wordCount());
    for (int i = 0; forwarded != null && i < call.wordCount(); i++) {
      forwarded.bulk(call.word(i));
    }
  }

  private static void list(Call call, Topics topics) {
    Predicate<Bytes> wanted =
        call.has(PATTERN) ? new Glob(call.get(PATTERN).toArray())::matches : _ -> true;
    List<Name> names = topics.all().stream().map(topic -> topic.name).filter(wanted).toList();
    call.reply().array(names.size());
    names.forEach(call.reply()::bulk);
  }

  private static void count(Call call, Topics topics) {
    call.reply().array(2L * call.count(NAME));
    for (int i = 0; i < call.count(NAME); i++) {
      Topic topic = topics.find(call.get(NAME, i));
      call.reply().bulk(call.get(NAME, i));
      call.reply().integer(topic == null ? 0 : topic.size());
    }
  }
}
