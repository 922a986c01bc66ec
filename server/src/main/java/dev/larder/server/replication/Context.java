package dev.larder.server.replication;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Holds;
import dev.larder.engine.keyspace.Effects;
import dev.larder.server.net.EngineLock;
import dev.larder.server.settings.ReplicationSettings;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.server.snapshot.SnapshotWriters;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/// What the parts of one server's replication work with.
///
/// @param threads gives each task a thread of its own
/// @param onFailure hears of a fault that the server cannot go on from
record Context(
    Engine engine,
    EngineLock lock,
    ServerSettings server,
    SnapshotWriters writers,
    SnapshotLoads loads,
    Spools spools,
    ExecutorService threads,
    System.Logger log,
    Consumer<Throwable> onFailure) {
  ReplicationSettings settings() {
    return server.replication;
  }

  Effects effects() {
    return engine.keyspace().effects();
  }

  Holds holds() {
    return engine.sessions().holds();
  }
}
