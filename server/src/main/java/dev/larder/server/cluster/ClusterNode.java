package dev.larder.server.cluster;

import dev.larder.engine.Engine;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.Identity;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.replication.Replication;
import dev.larder.server.settings.ClusterSettings;
import dev.larder.server.settings.HostAndPort;
import dev.larder.store.Bytes;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A node's map, and all that follows from it.
final class ClusterNode {
  private static final int ID_BYTES = 20;

  final Router router;
  final Import arrivals;
  final SlotSearches searches;
  private final Context context;
  private final Replication replication;

  private final Switchover switchover;
  private final Purge purge;
  private final Relay relay;
  private Standing standing;
  private @Nullable Export export;
  private @Nullable NodeFile file;
  private boolean stopped;
  private long roleChanges;

  ClusterNode(Context context, Replication replication) {
    this.context = context;
    this.replication = replication;
    Engine engine = context.engine();
    standing = new Standing(SlotMap.NONE, randomId(), nextTenure(), replication.isPrimary());
    router = new Router(engine, context.settings());
    switchover = new Switchover(engine.gates(), router);
    purge = new Purge(context);
    arrivals = new Import(context, switchover, purge);
    searches = new SlotSearches(context);
    relay = new Relay(context);
    engine.keyspace().countSlots();
    engine.gates().set(router, true);
    engine.broker().relayWith(relay::pass);
    engine.addChore(this::keepUp);
    engine.info().add(InfoSection.CLUSTER, fields -> fields.put("cluster_enabled", true));
    replication.onRoleChange(
        () ->
            adopt(
                new Standing(
                    standing.map(), standing.id(), nextTenure(), replication.isPrimary())));
  }

  void keepIn(Path path) throws IOException {
    file = new NodeFile(path, context.log());
    NodeFile.Content stored = file.load(new NodeFile.Content(standing.id(), standing.map()));
    adopt(new Standing(stored.map(), stored.id(), standing.tenure(), standing.primary()));
  }

  Standing standing() {
    return standing;
  }

  Topology topology() {
    var self = new SlotMap.Node(identity(), new HostAndPort("", context.server().port), false);
    return new Topology(standing, context.settings(), self, replication.offset());
  }

  /// One that is loading may yet turn out to have keys.
  Report report() {
    return new Report(
        identity(),
        standing.primary(),
        standing.shard().isPresent() ? standing.map().cluster() : "",
        standing.map().epoch(),
        Math.max(context.database().size(), context.engine().loading().isOn() ? 1 : 0),
        purge.keysLeft(),
        export == null ? arrivals.transfer() : export.transfer());
  }

  void offer(SlotMap map) {
    boolean sameCluster = map.cluster().equals(standing.map().cluster());
    if (map.shards().isEmpty() || (!sameCluster && standing.shard().isPresent())) {
      throw new CommandException("This node belongs to another cluster, or the map is empty");
    }
    if (!stopped && (!sameCluster || map.epoch() > standing.map().epoch())) {
      adopt(new Standing(map, standing.id(), standing.tenure(), standing.primary()));
      if (file != null) {
        file.store(new NodeFile.Content(standing.id(), map), context.threads());
      }
    }
  }

  long deliver(Bytes channel, Bytes message) {
    return context.engine().broker().publish(channel, message);
  }

  /// Starts no more threads, and tells those that run to end.
  void stop() {
    stopped = true;
    endExport();
    relay.close();
  }

  void releaseFile() {
    if (file != null) {
      file.close();
    }
  }

  private void adopt(Standing next) {
    if (stopped) {
      return;
    }
    Standing before = standing;
    standing = next;
    router.follow(next);
    relay.follow(next);
    context.keyspace().foreignKeys().setSlots(SlotSet.ALL.minus(next.slotsOfShard()).toBits());
    arrivals.follow(next);
    steerExport();
    if (!before.led().minus(next.led()).isEmpty()
        || !before.slotsOfShard().minus(next.slotsOfShard()).isEmpty()) {
      dismissClients();
    }
    if (!before.led().equals(next.led())) {
      context.log().log(
          Level.INFO,
          "Serving " + next.led().size() + " slots, by the map of epoch " + next.map().epoch());
    }
  }

  private void steerExport() {
    boolean isSource = standing.moveAt(SlotMap.Move::source).isPresent();
    if (export != null && isSource && export.attempt() == standing.map().attempt()) {
      export.follow(standing.map());
      return;
    }
    endExport();
    if (isSource) {
      export = new Export(context, switchover, standing.map());
    }
  }

  private void endExport() {
    if (export != null) {
      export.cancel();
    }
    export = null;
  }

  /// Whoever waits here for news of a slot that is now elsewhere would never hear any.
  private void dismissClients() {
    Engine engine = context.engine();
    SlotSet led = standing.led();
    SlotSet kept = standing.slotsOfShard();
    engine.tracking().flushedOrSwapped();
    engine
        .waiters()
        .refuse(
            key ->
                Optional.of(Slots.of(key.text()))
                    .filter(slot -> !led.contains(slot))
                    .map(slot -> router.redirection(slot).reply()));
    engine.broker().dropShardChannels(channel -> !kept.contains(Slots.of(channel)));
  }

  private long keepUp() {
    if (export != null) {
      export.hangUpIfStuck();
    }
    boolean more = searches.work();
    more |= !stopped && purge.work();
    return more ? 0 : Long.MAX_VALUE;
  }

  private Identity identity() {
    ClusterSettings settings = context.settings();
    return new Identity(
        standing.id(),
        standing.tenure(),
        settings.announcedHost,
        settings.announcedPort,
        settings.announcedHostname);
  }

  private String nextTenure() {
    return Identity.tenureOf(
        context.engine().info().read(InfoSection.SERVER).text("run_id"), roleChanges++);
  }

  private static String randomId() {
    var name = new byte[ID_BYTES];
    new SecureRandom().nextBytes(name);
    return HexFormat.of().formatHex(name);
  }
}
