package dev.larder.sentinel.front;

import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.Engine;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.sentinel.cluster.Administration;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.watch.Council;
import dev.larder.sentinel.watch.Event;
import dev.larder.sentinel.watch.ShardWatch;
import dev.larder.store.NativeBuffer;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Turns a server's commands and `INFO` into a sentinel's.
public final class Front {
  /// Without `PUBLISH`, no client can forge an event.
  private static final Set<String> KEPT =
      Set.of(
          "acl",
          "auth",
          "client",
          "command",
          "hello",
          "info",
          "ping",
          "psubscribe",
          "punsubscribe",
          "quit",
          "shutdown",
          "subscribe",
          "unsubscribe");

  private final Desk desk;

  private Front(Desk desk) {
    this.desk = desk;
  }

  public static void open(Desk desk, Administration cluster) {
    var front = new Front(desk);
    Engine engine = desk.engine();
    engine.settings().mode = "sentinel";
    engine.commands().retain(KEPT);
    engine.commands().add("sentinel", front.commands(cluster));
    engine
        .info()
        .offer(
            EnumSet.of(
                InfoSection.SERVER,
                InfoSection.CLIENTS,
                InfoSection.STATS,
                InfoSection.CPU,
                InfoSection.SENTINEL));
    engine.info().add(InfoSection.SENTINEL, front::describe);
  }

  public static void publish(Engine engine, Event event) {
    try (var channel = new NativeBuffer();
        var message = new NativeBuffer()) {
      engine
          .broker()
          .publish(
              channel.append(event.type().getBytes(ISO_8859_1)).bytes(),
              message.append(event.details().getBytes(ISO_8859_1)).bytes());
    }
  }

  private List<Command> commands(Administration cluster) {
    return List.of(
        Command.named("SENTINEL")
            .since("2.8.4")
            .complexity("Depends on the subcommand")
            .summary("Describes and changes what the sentinels watch.")
            .subcommands(
                Stream.of(
                        new QueryCommands(desk).all(),
                        new ChangeCommands(desk).all(),
                        new SlotCommands(desk, cluster).all())
                    .flatMap(List::stream)
                    .toArray(Command[]::new))
            .container(),
        Command.named("ROLE")
            .acl(AclCategory.ADMIN, AclCategory.DANGEROUS)
            .flags(LOADING, STALE, FAST)
            .since("2.8.12")
            .complexity("O(primaries)")
            .summary("Says that this is a sentinel, and names its primaries.")
            .handler(this::role));
  }

  private void role(Call call) {
    Collection<ShardWatch> shards = desk.watch().shards();
    call.reply().array(2);
    call.reply().bulk("sentinel");
    call.reply().array(shards.size());
    shards.forEach(watch -> call.reply().bulk(watch.shard().name()));
  }

  private void describe(Fields fields) {
    Council council = desk.watch().council();
    fields.put("sentinel_masters", desk.watch().shards().size());
    int number = 0;
    for (ShardWatch watch : desk.watch().shards()) {
      Address address = watch.shard().announced();
      String status =
          watch.isAgreedDown() ? "odown" : watch.contact(address).isDown() ? "sdown" : "ok";
      fields.put(
          "master" + number++,
          "name="
              + watch.shard().name()
              + ",status="
              + status
              + ",address="
              + address
              + ",slaves="
              + watch.listedReplicas().size()
              + ",sentinels="
              + (1 + council.others().size()));
    }
    fields.put("raft_role", council.consensus().leading() ? "leader" : "follower");
    fields.put(
        "raft_leader", desk.group().leader().map(peer -> peer.address().toString()).orElse(""));
    fields.put("raft_term", council.consensus().term());
  }
}
