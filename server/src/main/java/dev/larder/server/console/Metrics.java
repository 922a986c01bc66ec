package dev.larder.server.console;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `INFO` in Prometheus's text format, under the names that the Redis exporter gives its fields.
final class Metrics {
  /// Each line is a metric, and its field if that has another name.
  private static final String FROM_INFO =
      """
      uptime_in_seconds
      process_id
      connected_clients
      blocked_clients
      max_clients maxclients
      config_maxclients maxclients
      tracking_clients
      tracking_total_keys
      pubsub_clients
      watching_clients
      memory_used_bytes used_memory
      memory_used_rss_bytes used_memory_rss
      memory_used_peak_bytes used_memory_peak
      memory_max_bytes maxmemory
      config_maxmemory maxmemory
      memory_used_lua_bytes used_memory_lua
      total_system_memory_bytes total_system_memory
      allocator_allocated_bytes allocator_allocated
      allocator_active_bytes allocator_active
      allocator_resident_bytes allocator_resident
      allocator_frag_ratio
      allocator_frag_bytes
      mem_fragmentation_ratio
      mem_fragmentation_bytes
      mem_clients_normal
      mem_clients_slaves
      lazyfree_pending_objects
      loading_dump_file loading
      rdb_changes_since_last_save
      rdb_bgsave_in_progress
      rdb_last_save_timestamp_seconds rdb_last_save_time
      rdb_last_bgsave_status
      rdb_last_bgsave_duration_sec rdb_last_bgsave_time_sec
      aof_enabled
      aof_rewrite_in_progress
      aof_current_size_bytes aof_current_size
      aof_last_bgrewrite_status
      aof_last_write_status
      pubsub_channels
      pubsub_patterns
      connected_slaves
      master_repl_offset
      master_link_up master_link_status
      master_last_io_seconds_ago
      master_sync_in_progress
      slave_repl_offset
      replication_backlog_bytes repl_backlog_size
      replica_resyncs_full sync_full
      replica_partial_resync_accepted sync_partial_ok
      replica_partial_resync_denied sync_partial_err
      cluster_enabled
      connections_received_total total_connections_received
      rejected_connections_total rejected_connections
      commands_processed_total total_commands_processed
      net_input_bytes_total total_net_input_bytes
      net_output_bytes_total total_net_output_bytes
      expired_keys_total expired_keys
      expired_subkeys_total expired_subkeys
      evicted_keys_total evicted_keys
      evicted_clients_total evicted_clients
      keyspace_hits_total keyspace_hits
      keyspace_misses_total keyspace_misses
      cpu_sys_seconds_total used_cpu_sys
      cpu_user_seconds_total used_cpu_user
      """;

  private static final String LATENCY = "latency_percentiles_usec";
  private static final int KEYS_SHOWN = 10;

  /// The format wants each metric's samples together.
  private final Map<String, StringBuilder> metrics = new LinkedHashMap<>();

  /// It forbids the same one twice, and two long names may be cut to the same label.
  private final Set<String> series = new HashSet<>();

  private Metrics() {}

  /// A user who may not call `INSIGHT` gets the rest.
  static Supplier<String> gather(Visit visit) {
    Reply info = visit.call("INFO", "everything");
    Optional<Supplier<Reply>> traffic =
        visit.client().mayCall("INSIGHT", "TRAFFIC")
            ? Optional.of(visit.client().begin("INSIGHT", "TRAFFIC"))
            : Optional.empty();
    return () -> {
      var metrics = new Metrics();
      metrics.addInfo(InfoText.fields(info));
      traffic.map(Supplier::get).filter(reply -> !reply.isError()).ifPresent(metrics::addTraffic);
      return String.join("", metrics.metrics.values());
    };
  }

  private void addInfo(Map<String, String> info) {
    add("redis_up", "1");
    add(
        "redis_instance_info",
        "1",
        Stream.of(
                "role",
                "redis_version",
                "larder_version",
                "redis_mode",
                "run_id",
                "tcp_port",
                "maxmemory_policy")
            .flatMap(field -> Stream.of(field, info.getOrDefault(field, "")))
            .toArray(String[]::new));
    for (String line : FROM_INFO.lines().toList()) {
      List<String> names = List.of(line.split(" ", -1));
      add("redis_" + names.getFirst(), info.get(names.getLast()));
    }
    info.forEach((field, value) -> addListed(field, InfoText.parts(value)));
  }

  /// The fields of which there is one for each database, command, error or replica.
  private void addListed(String field, Map<String, String> parts) {
    String name = field.substring(field.indexOf('_') + 1);
    if (field.matches("db[0-9]+")) {
      add("redis_db_keys", parts.get("keys"), "db", field);
      add("redis_db_keys_expiring", parts.get("expires"), "db", field);
      add("redis_db_avg_ttl_seconds", scaled(parts.get("avg_ttl"), 3), "db", field);
    } else if (field.startsWith("cmdstat_")) {
      add("redis_commands_total", parts.get("calls"), "cmd", name);
      add("redis_commands_duration_seconds_total", scaled(parts.get("usec"), 6), "cmd", name);
      add("redis_commands_rejected_calls_total", parts.get("rejected_calls"), "cmd", name);
      add("redis_commands_failed_calls_total", parts.get("failed_calls"), "cmd", name);
    } else if (field.startsWith(LATENCY + "_")) {
      String command = field.substring(LATENCY.length() + 1);
      parts.forEach(
          (percentile, micros) ->
              add("redis_" + LATENCY, micros, "cmd", command, "quantile", percentile.substring(1)));
    } else if (field.startsWith("errorstat_")) {
      add("redis_errors_total", parts.get("count"), "err", name);
    } else if (field.matches("slave[0-9]+")) {
      String[] labels =
          Stream.of("ip", "port", "state")
              .flatMap(part -> Stream.of("slave_" + part, parts.getOrDefault(part, "")))
              .toArray(String[]::new);
      add("redis_connected_slave_offset_bytes", parts.get("offset"), labels);
      add("redis_connected_slave_lag_seconds", parts.get("lag"), labels);
    }
  }

  private void addTraffic(Reply traffic) {
    double seconds = Double.parseDouble(traffic.field("seconds").asText());
    for (Reply hot : traffic.field("hotKeys").asList().stream().limit(KEYS_SHOWN).toList()) {
      add(
          "larder_hot_key_reads_per_second",
          Long.toString(Math.round((double) hot.field("counts").field("reads").asLong() / seconds)),
          "db",
          "db" + hot.field("database").asText(),
          "key",
          hot.field("key").asText());
    }
    for (Reply missed : traffic.field("missed").asList().stream().limit(KEYS_SHOWN).toList()) {
      add(
          "larder_prefix_misses_per_second",
          Long.toString(
              Math.round((double) missed.field("counts").field("misses").asLong() / seconds)),
          "prefix",
          missed.field("prefix").asText());
    }
  }

  /// @param value null for a field that this server does not have
  /// @param labels names and values in turn
  private void add(String name, @Nullable String value, String... labels) {
    if (value == null) {
      return;
    }
    var spelled = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int i = 0; i < labels.length; i += 2) {
      String text = Legible.spell(labels[i + 1]).replace("\\", "\\\\").replace("\"", "\\\"");
      spelled.add(labels[i] + "=\"" + text + "\"");
    }
    if (!series.add(name + spelled)) {
      return;
    }
    String number =
        switch (value) {
          case "ok", "up" -> "1";
          case "err", "down" -> "0";
          default -> value;
        };
    String type =
        name.endsWith("_total") ? "counter" : name.endsWith(LATENCY) ? "summary" : "gauge";
    metrics
        .computeIfAbsent(name, _ -> new StringBuilder("# TYPE " + name + " " + type + "\n"))
        .append(name + spelled + " " + number + "\n");
  }

  private static @Nullable String scaled(@Nullable String number, int places) {
    return number == null ? null : new BigDecimal(number).movePointLeft(places).toPlainString();
  }
}
