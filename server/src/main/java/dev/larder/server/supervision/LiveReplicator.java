package dev.larder.server.supervision;

import dev.larder.engine.Engine;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Session;
import dev.larder.server.replication.Replica;
import dev.larder.server.replication.Replication;
import dev.larder.server.settings.HostAndPort;
import dev.larder.server.settings.ReplicationSettings;
import java.util.List;

/// Supervision's hold on real replication.
record LiveReplicator(Engine engine, ReplicationSettings settings, Replication replication)
    implements Replicator {
  @Override
  public boolean isPrimary() {
    return replication.isPrimary();
  }

  @Override
  public long offset() {
    return replication.offset();
  }

  @Override
  public int acksRequired() {
    return settings.leastToAcknowledge;
  }

  @Override
  public List<Follower> followers() {
    return replication.replicas().stream()
        .filter(Replica::isOnline)
        .map(
            replica ->
                new Follower(nameOf(replica), !replica.runId().isEmpty(), replica.acknowledged()))
        .toList();
  }

  @Override
  public long probe() {
    return replication.probe();
  }

  @Override
  public void countOnly(List<String> names) {
    replication.countAcknowledgementsOf(replica -> names.contains(nameOf(replica)));
  }

  @Override
  public void promote() {
    replication.promote();
  }

  @Override
  public void follow(Order.Follow order) {
    // A node of a cluster redirects its clients, and itself refuses the replies that were held.
    if (isPrimary() && !engine.settings().clustered) {
      List.copyOf(engine.sessions().all()).stream()
          .filter(session -> session.type == ClientType.NORMAL || session.type == ClientType.PUBSUB)
          .filter(session -> !session.name.equals(Order.CLIENT_NAME))
          .filter(session -> !session.lastCommand.startsWith("supervise"))
          .forEach(Session::kill);
    }
    replication.follow(new HostAndPort(order.host(), order.port()));
  }

  @Override
  public void syncOnlyWith(String history) {
    replication.allowFullSync(history::equals);
  }

  @Override
  public void fence() {
    replication.fence();
  }

  @Override
  public void release() {
    replication.allowFullSync(_ -> true);
    replication.countAcknowledgementsOf(_ -> true);
    settings.primary.ifPresentOrElse(replication::follow, replication::promote);
  }

  private static String nameOf(Replica replica) {
    return replica.runId().isEmpty() ? replica.address().toString() : replica.runId();
  }
}
