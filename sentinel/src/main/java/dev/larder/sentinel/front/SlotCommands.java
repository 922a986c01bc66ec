package dev.larder.sentinel.front;

import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.sentinel.front.Desk.NAME;
import static dev.larder.sentinel.front.Desk.subcommand;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.resp.RespWriter;
import dev.larder.sentinel.cluster.Administration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// The subcommands of `SENTINEL` behind `larder cluster`.
record SlotCommands(Desk desk, Administration cluster) {
  private interface Change {
    void make(List<String> names) throws IOException;
  }

  List<Command> all() {
    return List.of(
        subcommand(
                "CLUSTER-ADD",
                "Makes empty primaries shards of the cluster. The first ones share its slots.")
            .args(repeated(NAME))
            .handler(call -> change(call, cluster::add)),
        subcommand(
                "CLUSTER-BALANCE",
                "Begins to share the slots evenly among all shards but those named.")
            .args(optional(repeated(NAME)))
            .handler(call -> change(call, cluster::balance)),
        subcommand("CLUSTER-REMOVE", "Takes a shard without slots out of the cluster.")
            .args(NAME)
            .handler(call -> change(call, names -> cluster.remove(names.getFirst()))),
        subcommand(
                "CLUSTER-RECOVER",
                "Takes the slot map from the nodes, if the sentinels have lost it.")
            .handler(call -> change(call, _ -> cluster.recover())),
        subcommand("CLUSTER-STATUS", "Gives the slot map, and each primary's report.")
            .handler(this::status));
  }

  private void change(Call call, Change change) {
    List<String> names = call.words().subList(2, call.wordCount());
    desk.await(call, () -> change.make(names), RespWriter::ok);
  }

  private void status(Call call) {
    var parts = new ArrayList<String>();
    desk.await(
        call,
        () -> parts.addAll(cluster.status()),
        reply -> {
          reply.array(parts.size());
          parts.forEach(reply::bulk);
        });
  }
}
