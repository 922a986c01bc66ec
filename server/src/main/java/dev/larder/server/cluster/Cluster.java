package dev.larder.server.cluster;

import dev.larder.engine.Engine;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.net.EngineLock;
import dev.larder.server.replication.Replication;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executors;

/// Cluster mode. Without `cluster-enabled` it only declares its commands.
public final class Cluster implements AutoCloseable {
  private final Context context;
  private final Optional<ClusterNode> node;

  public Cluster(
      Engine engine,
      EngineLock lock,
      ServerSettings server,
      Replication replication,
      Tls tls,
      System.Logger log) {
    context =
        new Context(
            engine,
            lock,
            server,
            tls,
            Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().name("larder-cluster").factory()),
            log);
    node =
        engine.settings().clustered
            ? Optional.of(new ClusterNode(context, replication))
            : Optional.empty();
    engine.commands().add("cluster", new ClusterCommands(node).all());
  }

  /// Makes the settings fit cluster mode, if it is on. Call it before the engine is made.
  public static void prepare(EngineSettings settings) {
    if (settings.clustered) {
      settings.databases = 1;
      settings.mode = "cluster";
    }
  }

  /// Keeps the node's id and map in `dir`. Call it before the server listens.
  public void useFolder() throws IOException {
    if (node.isPresent()) {
      node.get().keepIn(context.server().dir.resolve(context.settings().fileName));
    }
  }

  /// Fails this attempt at a move, if that holds up the snapshot walk. Needs the engine lock.
  public void makeWayForSnapshot() {
    node.ifPresent(ClusterNode::makeWayForSnapshot);
  }

  /// Ends its threads. Not for a holder of the engine lock.
  @Override
  public void close() {
    context.lock().run(() -> node.ifPresent(ClusterNode::stop));
    context.threads().close();
    node.ifPresent(ClusterNode::releaseFile);
  }
}
