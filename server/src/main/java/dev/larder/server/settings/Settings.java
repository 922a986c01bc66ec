package dev.larder.server.settings;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;

/// All that can be set on one server: the fields that its parts read, and the declarations that
/// give those fields their names.
public final class Settings {
  private final EngineSettings engine = new EngineSettings();
  private final ServerSettings server = new ServerSettings();
  private final ProcessSettings process = new ProcessSettings();
  private final SnapshotSettings snapshots = new SnapshotSettings();
  private final LogSettings log = new LogSettings();
  private final Configuration configuration = new Configuration();

  public Settings() {
    NetworkGroup.declare(configuration, server);
    ClientGroup.declare(configuration, engine, server);
    SecurityGroup.declare(configuration, engine, server);
    MemoryGroup.declare(configuration, engine, server);
    KeyspaceGroup.declare(configuration, engine);
    EncodingGroup.declare(configuration, engine);
    SketchGroup.declare(configuration, engine);
    ProcessGroup.declare(configuration, server, process);
    MonitoringGroup.declare(configuration, engine);
    ConsoleGroup.declare(configuration, server.console);
    MessagingGroup.declare(configuration, engine);
    SnapshotGroup.declare(configuration, engine, snapshots);
    LogGroup.declare(configuration, log);
    ReplicationGroup.declare(configuration, engine, server.replication);
    ClusterGroup.declare(configuration, engine, server.cluster);
    TlsGroup.declare(configuration, server.tls);
    ExtensionGroup.declare(configuration, engine);
    InternalsGroup.declare(configuration);
  }

  public EngineSettings engine() {
    return engine;
  }

  public ServerSettings server() {
    return server;
  }

  public ProcessSettings process() {
    return process;
  }

  public SnapshotSettings snapshots() {
    return snapshots;
  }

  public LogSettings log() {
    return log;
  }

  public Configuration configuration() {
    return configuration;
  }
}
