package dev.larder.server.cluster;

import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Slots;
import dev.larder.engine.transaction.Transactions;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Node;
import dev.larder.server.cluster.map.SlotSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Lets through the requests for this node's slots, and sends the others where they belong.
final class Router implements Gate {
  /// What a session has asked for so far.
  private static final class Habits {
    boolean readsReplicas;
    int transactionSlot = Slots.NONE;
  }

  private final Context context;
  private final PerSession<Habits> habits;

  /// A bit for each slot, so that all stay in the processor's cache.
  private long[] led = new long[Slots.COUNT / Long.SIZE];

  /// Null where no other node is known to serve the slot.
  private final @Nullable Node[] elsewhere = new Node[Slots.COUNT];

  private SlotSet copied = SlotSet.NONE;
  private boolean mapped;

  Router(Context context) {
    this.context = context;
    habits = context.engine().sessions().perSession(_ -> {});
  }

  void follow(Standing standing) {
    led = Arrays.copyOf(standing.led().toBits().toLongArray(), led.length);
    copied = standing.copied();
    mapped = !standing.map().shards().isEmpty();
    for (SlotMap.Shard shard : standing.map().shards()) {
      Node owner = standing.otherOwner(shard).orElse(null);
      shard.slots().stream().forEach(slot -> elsewhere[slot] = owner);
    }
  }

  void setReadsReplicas(Session session, boolean reads) {
    habitsOf(session).readsReplicas = reads;
  }

  /// The error for a request in a slot that this node does not serve.
  CommandException redirection(int slot, Session session) {
    Node owner = elsewhere[slot];
    if (owner == null) {
      return new CommandException(
          "CLUSTERDOWN", mapped ? "The cluster is down" : "Hash slot not served");
    }
    return new CommandException(
        "MOVED",
        slot
            + " "
            + Topology.endpoint(owner, context.settings()).orElse("")
            + ":"
            + owner.announced(context.usesTls(session)).port());
  }

  @Override
  public Stage stage() {
    return Stage.ROUTING;
  }

  @Override
  public void check(Call call, Traits traits) {
    Session session = call.session();
    if (isExempt(call)) {
      return;
    }
    int slot = slotOf(call);
    if (slot != Slots.NONE
        && (slot == Slots.CROSSED || (led[slot / Long.SIZE] & (1L << slot)) == 0)) {
      refuseUnlessCopied(call, traits, slot);
    }
    if (session.queueing && !call.command().isUnqueued()) {
      habitsOf(session).transactionSlot = Slots.join(slotOfTransaction(session), slot);
    }
  }

  /// A transaction's commands were checked together, at `EXEC`.
  static boolean isExempt(Call call) {
    return call.session().replaying || (call.isNested() && call.session().caller == null);
  }

  /// For `EXEC`, that of the transaction.
  int slotOf(Call call) {
    Session session = call.session();
    return session.queueing && Transactions.isExec(call.command())
        ? slotOfTransaction(session)
        : call.slot();
  }

  private int slotOfTransaction(Session session) {
    return context.engine().transactions().queued(session) == 0
        ? Slots.NONE
        : habitsOf(session).transactionSlot;
  }

  private void refuseUnlessCopied(Call call, Traits traits, int slot) {
    if (slot == Slots.CROSSED) {
      throw call.isNested()
          ? new CommandException(
              "Command '"
                  + call.command()
                  + "' in script attempted to access keys that don't hash to the same slot")
          : new CommandException("CROSSSLOT", "Keys in request don't hash to the same slot");
    }
    if (!copied.contains(slot) || !suitsReplica(call, traits)) {
      throw call.isNested()
          ? new CommandException("Script attempted to access a non local key in a cluster node")
          : redirection(slot, call.session());
    }
  }

  private boolean suitsReplica(Call call, Traits traits) {
    if (call.command().is(CommandFlag.PUBSUB)) {
      return !traits.any(CommandFlag.MAY_REPLICATE);
    }
    return call.isNested()
        || (habitsOf(call.session()).readsReplicas && !traits.any(CommandFlag.WRITE));
  }

  private Habits habitsOf(Session session) {
    return habits.getOrCreate(session, _ -> new Habits());
  }
}
