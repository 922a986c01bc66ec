package dev.larder.server.cluster;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_MULTI;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;

import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.SlotMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The commands of cluster mode, which a standalone server knows and refuses.
///
/// @param node empty on a standalone server
record ClusterCommands(Optional<ClusterNode> node) {
  private static final String BAD_SELECTION = "Invalid slot or number of keys";
  private static final BytesArg KEY = Arg.string("key");
  private static final BytesArg NODE = Arg.string("node-id");
  private static final BytesArg MAP = Arg.string("map");
  private static final BytesArg IMPORT = Arg.string("import-name");
  private static final BytesArg SLOTS = Arg.string("slots");
  private static final BytesArg CHANNEL = Arg.string("channel");
  private static final BytesArg MESSAGE = Arg.string("message");
  private static final LongArg SLOT = Arg.integer("slot");
  private static final LongArg COUNT = Arg.integer("count");
  private static final LongArg ATTEMPT = Arg.integer("attempt");

  List<Command> all() {
    return List.of(
        Command.named("CLUSTER")
            .since("3.0.0")
            .complexity("Depends on the subcommand")
            .summary("Describes the cluster.")
            .subcommands(
                Stream.of(descriptions(), lookups(), internals())
                    .flatMap(List::stream)
                    .toArray(Command[]::new))
            .container(),
        preference("READONLY", "Lets this connection read from a replica of a cluster.", true),
        preference("READWRITE", "Undoes READONLY.", false));
  }

  private List<Command> descriptions() {
    return List.of(
        declare("INFO", "3.0.0", "O(nodes)", "Gives the state of the cluster as this node sees it.")
            .handler(call -> call.reply().verbatim(enabled().topology(call.session()).info())),
        declare(
                "NODES",
                "3.0.0",
                "O(nodes)",
                "Gives a line for each node, with its role and its slots.")
            .handler(call -> call.reply().verbatim(enabled().topology(call.session()).nodes())),
        declare("SLOTS", "3.0.0", "O(nodes)", "Gives each range of slots, with its nodes.")
            .flags(LOADING)
            .handler(call -> enabled().topology(call.session()).writeSlots(call.reply())),
        declare("SHARDS", "7.0.0", "O(nodes)", "Gives each shard, with its slots and its nodes.")
            .flags(LOADING)
            .handler(call -> enabled().topology(call.session()).writeShards(call.reply())),
        declare("MYID", "3.0.0", "O(1)", "Gives this node's id.")
            .handler(call -> call.reply().bulk(enabled().standing().id())),
        declare("REPLICAS", "5.0.0", "O(nodes)", "Gives the lines of a primary's replicas.")
            .args(NODE)
            .flags(ADMIN)
            .handler(this::replicas),
        declare("SLAVES", "3.0.0", "O(nodes)", "The same as CLUSTER REPLICAS.")
            .args(NODE)
            .flags(ADMIN)
            .handler(this::replicas));
  }

  private List<Command> lookups() {
    return List.of(
        declare("KEYSLOT", "3.0.0", "O(1)", "Gives a key's slot.").args(KEY).handler(this::keySlot),
        declare("COUNTKEYSINSLOT", "3.0.0", "O(1)", "Counts this node's keys in a slot.")
            .args(SLOT)
            .handler(this::countKeys),
        declare(
                "GETKEYSINSLOT",
                "3.0.0",
                "O(keys on the node), in slices",
                "Gives some of this node's keys in a slot.")
            .args(SLOT, COUNT)
            .handler(this::listKeys));
  }

  private List<Command> internals() {
    return List.of(
        internal("REPORT", "For sentinels: gives this node's state.")
            .flags(LOADING, ALLOW_BUSY)
            .handler(call -> call.reply().bulk(enabled().report().spelled())),
        internal("SETMAP", "For sentinels: takes a slot map, unless this node has a later one.")
            .args(MAP)
            .flags(LOADING)
            .handler(this::setMap),
        internal("GETMAP", "For sentinels: gives this node's slot map.")
            .flags(LOADING)
            .handler(call -> call.reply().bulk(enabled().standing().map().spelled())),
        internal("IMPORT", "For nodes: makes this connection the stream of a move.")
            .args(ATTEMPT)
            .handler(call -> enabled().arrivals.begin(call, call.get(ATTEMPT))),
        internal("IMPORTED", "For nodes: ends the stream of a move.")
            .handler(call -> enabled().arrivals.end(call)),
        internal(
                "INGEST",
                "For larder cluster import: makes this connection a stream of its writes.")
            .args(IMPORT, SLOTS)
            .handler(
                call ->
                    enabled()
                        .ingest
                        .join(
                            call,
                            enabled().standing(),
                            call.get(IMPORT).text(),
                            call.get(SLOTS).text())),
        internal("INGESTED", "For larder cluster import: ends all its streams.")
            .handler(call -> enabled().ingest.end(call)),
        internal("RELAY", "For nodes: sends a message to this node's subscribers alone.")
            .args(CHANNEL, MESSAGE)
            .flags(LOADING)
            .handler(
                call ->
                    call.reply().integer(enabled().deliver(call.get(CHANNEL), call.get(MESSAGE)))));
  }

  private static CommandBuilder declare(
      String word, String since, String complexity, String summary) {
    return Command.named("CLUSTER " + word)
        .flags(STALE)
        .since(since)
        .complexity(complexity)
        .summary(summary);
  }

  private static CommandBuilder internal(String word, String summary) {
    return declare(word, "Larder", "O(size of the request)", summary)
        .flags(ADMIN, NO_SCRIPT, NO_MULTI);
  }

  private Command preference(String name, String summary, boolean readsReplicas) {
    return Command.named(name)
        .acl(AclCategory.CONNECTION)
        .flags(LOADING, STALE, FAST)
        .since("3.0.0")
        .complexity("O(1)")
        .summary(summary)
        .handler(
            call -> {
              enabled().router.setReadsReplicas(call.session(), readsReplicas);
              call.reply().ok();
            });
  }

  private ClusterNode enabled() {
    return node.orElseThrow(
        () -> new CommandException("This instance has cluster support disabled"));
  }

  private void replicas(Call call) {
    Topology topology = enabled().topology(call.session());
    String id = call.get(NODE).text();
    SlotMap.Shard shard =
        topology
            .standing()
            .map()
            .shardOf(id)
            .orElseThrow(() -> new CommandException("Unknown node " + id));
    if (!shard.primary().id().equals(id)) {
      throw new CommandException("The specified node is not a master");
    }
    call.reply().array(shard.replicas().size());
    shard.replicas().forEach(replica -> call.reply().bulk(topology.line(shard, replica)));
  }

  private void keySlot(Call call) {
    enabled();
    call.reply().integer(Slots.of(call.get(KEY)));
  }

  private void countKeys(Call call) {
    enabled();
    call.reply().integer(call.database().keysIn(slot(call, "Invalid slot")));
  }

  private void listKeys(Call call) {
    SlotSearches searches = enabled().searches;
    int slot = slot(call, BAD_SELECTION);
    if (call.get(COUNT) < 0) {
      throw new CommandException(BAD_SELECTION);
    }
    searches.answer(call, slot, call.get(COUNT));
  }

  private static int slot(Call call, String error) {
    long slot = call.get(SLOT);
    if (slot < 0 || slot >= Slots.COUNT) {
      throw new CommandException(error);
    }
    return (int) slot;
  }

  /// A map also comes to a node's replicas, which need not be nodes themselves.
  private void setMap(Call call) {
    try {
      if (node.isPresent() || !call.session().replaying) {
        enabled().offer(SlotMap.parse(call.get(MAP).text()));
      }
    } catch (IllegalArgumentException e) {
      throw new CommandException("The slot map is refused: " + e.getMessage());
    }
    call.reply().ok();
  }
}
