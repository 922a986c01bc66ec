package dev.larder.server.cluster;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespWriter;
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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A node's map, and all that follows from it.
final class ClusterNode {
  private static final int ID_BYTES = 20;

  final Router router;
  final Import arrivals;
  final Ingest ingest;
  final SlotSearches searches;
  private final Context context;
  private final Replication replication;
  private final Switchover switchover;
  private final Succession succession;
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
    standing = new Standing(SlotMap.NONE, randomId(), nextTenure(), followed());
    router = new Router(context);
    switchover = new Switchover(engine.gates(), router);
    succession = new Succession(context, router);
    purge = new Purge(context);
    arrivals = new Import(context, switchover, purge);
    ingest = new Ingest(context);
    searches = new SlotSearches(context);
    relay = new Relay(context);
    engine.keyspace().countSlots();
    engine.gates().set(router, true);
    engine.broker().relayWith(relay::pass);
    engine.addChore(this::keepUp);
    engine.info().add(InfoSection.CLUSTER, fields -> fields.put("cluster_enabled", true));
    replication.onRoleChange(
        () -> adopt(new Standing(standing.map(), standing.id(), nextTenure(), followed())));
  }

  void keepIn(Path path) throws IOException {
    file = new NodeFile(path, context.log());
    NodeFile.Content stored = file.load(new NodeFile.Content(standing.id(), standing.map()));
    adopt(new Standing(stored.map(), stored.id(), standing.tenure(), standing.followed()));
  }

  Standing standing() {
    return standing;
  }

  Topology topology(Session asker) {
    var self = new SlotMap.Node(identity(), new HostAndPort("", context.server().port), false);
    return new Topology(
        standing, context.settings(), self, replication.offset(), context.usesTls(asker));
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
      Standing next = standing.with(map);
      if (standing.primary() && !standing.slotsOfShard().minus(next.slotsOfShard()).isEmpty()) {
        tellReplicas(map);
      }
      adopt(next);
      if (file != null) {
        file.store(new NodeFile.Content(standing.id(), map), context.threads());
      }
    }
  }

  long deliver(Bytes channel, Bytes message) {
    return context.engine().broker().publish(channel, message);
  }

  void makeWayForSnapshot() {
    if (export != null) {
      export.makeWayForSnapshot();
    }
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

  /// Ahead of the deletions that follow, or a replica that is slow to hear from the sentinels would
  /// tell its readers that those keys do not exist.
  private void tellReplicas(SlotMap map) {
    RespWriter effect = context.keyspace().effects().addForReplicas(0, 3);
    if (effect != null) {
      List.of("CLUSTER", "SETMAP", map.spelled()).forEach(effect::bulk);
    }
  }

  private void adopt(Standing next) {
    if (stopped) {
      return;
    }
    Standing before = standing;
    standing = next;
    router.follow(next);
    succession.follow(before, next);
    relay.follow(next);
    context.keyspace().foreignKeys().setSlots(SlotSet.ALL.minus(next.slotsOfShard()).toBits());
    arrivals.follow(next);
    ingest.follow(next);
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
            key -> !led.contains(Slots.of(key.text())),
            (key, session) -> router.redirection(Slots.of(key.text()), session).reply());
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

  private Optional<HostAndPort> followed() {
    return context.server().replication.primary;
  }

  /// The sentinels know only one port, so a node that has two names both.
  private Identity identity() {
    ClusterSettings settings = context.settings();
    int port = context.server().port;
    int tlsPort = context.server().tls.port;
    boolean both = port > 0 && tlsPort > 0;
    return new Identity(
        standing.id(),
        standing.tenure(),
        settings.announcedHost,
        settings.announcedPort == 0 && both ? port : settings.announcedPort,
        settings.announcedTlsPort == 0 && both ? tlsPort : settings.announcedTlsPort,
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
