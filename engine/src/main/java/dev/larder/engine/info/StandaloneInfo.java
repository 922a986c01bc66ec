package dev.larder.engine.info;

import static dev.larder.engine.info.InfoSection.CLUSTER;
import static dev.larder.engine.info.InfoSection.PERSISTENCE;
import static dev.larder.engine.info.InfoSection.REPLICATION;
import static dev.larder.engine.info.InfoSection.SERVER;

import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import java.time.Duration;

/// The fields of a server that stands alone and saves nothing. A feature that changes that replaces
/// them.
public final class StandaloneInfo {
  private StandaloneInfo() {}

  public static void addTo(Info info, Keyspace keyspace, EngineSettings settings) {
    long startedAtMillis = keyspace.now();
    info.add(
        SERVER,
        fields -> {
          Duration uptime = Duration.ofMillis(Math.max(0, keyspace.now() - startedAtMillis));
          fields.put("redis_version", Versions.REDIS);
          fields.put("redis_mode", settings.mode);
          fields.put("server_time_usec", keyspace.now() * 1000);
          fields.put("uptime_in_seconds", uptime.toSeconds());
          fields.put("uptime_in_days", uptime.toDays());
          fields.put("hz", settings.hz);
          fields.put("configured_hz", settings.hz);
          fields.put("larder_version", Versions.LARDER);
        });
    info.add(
        PERSISTENCE,
        fields -> {
          fields.put("loading", false);
          fields.put("async_loading", false);
          fields.put("rdb_changes_since_last_save", keyspace.changeCount());
          fields.put("rdb_bgsave_in_progress", false);
          fields.put("aof_enabled", false);
          fields.put("aof_rewrite_in_progress", false);
          fields.put("aof_rewrite_scheduled", false);
        });
    info.add(
        REPLICATION,
        fields -> {
          fields.put("role", "master");
          fields.put("connected_slaves", 0);
          fields.put("master_repl_offset", 0);
        });
    info.add(CLUSTER, fields -> fields.put("cluster_enabled", false));
  }
}
