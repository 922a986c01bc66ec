package dev.larder.server.cluster;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Session;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.net.EngineLock;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.ClusterSettings;
import dev.larder.server.settings.ServerSettings;
import java.util.List;
import java.util.concurrent.ExecutorService;

/// What the parts of one node work with.
///
/// @param threads gives each task a thread of its own
record Context(
    Engine engine,
    EngineLock lock,
    ServerSettings server,
    Tls tls,
    ExecutorService threads,
    System.Logger log) {
  ClusterSettings settings() {
    return server.cluster;
  }

  Keyspace keyspace() {
    return engine.keyspace();
  }

  Database database() {
    return keyspace().database(0);
  }

  long keysIn(SlotSet slots) {
    return slots.stream().mapToLong(database()::keysIn).sum();
  }

  /// For a write that is replayed, and so has had none made. Tells whether there is room.
  boolean makeRoom() {
    return engine.gates().isBusy() || engine.evictor().admit(true);
  }

  /// Nodes reach each other as replicas reach their primary, or else with their own password.
  NodeLink.Pass pass() {
    List<String> login = server.replication.login();
    String password = engine.settings().password;
    return new NodeLink.Pass(
        tls.outgoing(),
        login.isEmpty() && !password.isEmpty() ? List.of(password) : login,
        Math.clamp(settings().timeoutMillis, 1, Integer.MAX_VALUE),
        server.replication.sourceAddress);
  }

  boolean usesTls(Session session) {
    return server.tls.port != 0
        && session.client().link.localAddress().endsWith(":" + server.tls.port);
  }
}
