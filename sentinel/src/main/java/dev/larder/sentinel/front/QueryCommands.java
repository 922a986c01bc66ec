package dev.larder.sentinel.front;

import static dev.larder.sentinel.front.Desk.NAME;
import static dev.larder.sentinel.front.Desk.subcommand;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.sentinel.file.Monitor;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.watch.Council;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The subcommands of `SENTINEL` that one member answers by itself.
record QueryCommands(Desk desk) {
  /// Those with `PRIMAR` are Valkey's names.
  List<Command> all() {
    var all = new ArrayList<Command>();
    for (String word : List.of("MASTERS", "PRIMARIES")) {
      all.add(subcommand(word, "Describes every primary.").handler(this::primaries));
    }
    for (String word : List.of("MASTER", "PRIMARY")) {
      all.add(
          subcommand(word, "Describes a primary.")
              .args(NAME)
              .handler(call -> write(call.reply(), desk.describe().primary(desk.shard(call)))));
      all.add(
          subcommand("GET-" + word + "-ADDR-BY-NAME", "Gives a primary's host and port.")
              .args(NAME)
              .handler(this::address));
    }
    for (String word : List.of("REPLICAS", "SLAVES")) {
      all.add(
          subcommand(word, "Describes a primary's replicas.")
              .args(NAME)
              .handler(call -> writeAll(call.reply(), desk.describe().replicas(desk.shard(call)))));
    }
    all.add(
        subcommand("SENTINELS", "Describes the other sentinels.")
            .args(NAME)
            .handler(call -> writeAll(call.reply(), desk.describe().sentinels(desk.shard(call)))));
    all.add(
        subcommand("MYID", "Gives this sentinel's id.")
            .handler(call -> call.reply().bulk(Descriptions.idOf(desk.self()))));
    all.add(
        subcommand("CKQUORUM", "Checks that enough sentinels are up for a failover.")
            .args(NAME)
            .handler(this::checkQuorum));
    all.add(
        subcommand("FLUSHCONFIG", "Succeeds, since every change is on disk before it counts.")
            .handler(call -> call.reply().ok()));
    return all;
  }

  private void primaries(Call call) {
    writeAll(call.reply(), desk.watch().shards().stream().map(desk.describe()::primary).toList());
  }

  /// Until a group has formed there can have been no failover, so the file is right.
  private void address(Call call) {
    String name = call.get(NAME).text();
    Optional<Address> address =
        desk.watch()
            .find(name)
            .map(watch -> watch.shard().announced())
            .or(
                () ->
                    desk.awaited(name)
                        .filter(_ -> !desk.group().wasFormedBefore())
                        .map(Monitor::primary));
    if (address.isEmpty()) {
      call.reply().nilArray();
      return;
    }
    call.reply().array(2);
    call.reply().bulk(address.get().host());
    call.reply().bulkDecimal(address.get().port());
  }

  private void checkQuorum(Call call) {
    int quorum = desk.shard(call).shard().options().quorum();
    Council council = desk.watch().council();
    long usable = 1 + council.others().stream().filter(council::answers).count();
    String count = usable + " usable Sentinels.";
    String lacks =
        (usable < quorum
                ? " Not enough available Sentinels to reach the specified quorum for this master."
                : "")
            + (usable < council.consensus().majority()
                ? " Not enough available Sentinels to reach the majority and authorize a failover"
                : "");
    if (!lacks.isEmpty()) {
      throw new CommandException("NOQUORUM", count + lacks);
    }
    call.reply().simple("OK " + count + " Quorum and failover authorization can be reached");
  }

  private static void writeAll(RespWriter reply, List<Map<String, Object>> descriptions) {
    reply.array(descriptions.size());
    descriptions.forEach(fields -> write(reply, fields));
  }

  private static void write(RespWriter reply, Map<String, Object> fields) {
    reply.map(fields.size());
    fields.forEach(
        (name, value) -> {
          reply.bulk(name);
          reply.bulk(value.toString());
        });
  }
}
