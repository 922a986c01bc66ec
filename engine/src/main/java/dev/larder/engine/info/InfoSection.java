package dev.larder.engine.info;

import java.util.List;

/// The sections of `INFO`, in Redis's order. Each names those of Redis's fields that have a fixed
/// place, since some tools read by position. Any other field follows them.
public enum InfoSection {
  SERVER(
      "Server",
      """
      redis_version redis_mode os arch_bits multiplexing_api process_id run_id tcp_port
      server_time_usec uptime_in_seconds uptime_in_days hz configured_hz config_file
      io_threads_active\
      """),
  CLIENTS(
      "Clients",
      """
      connected_clients maxclients blocked_clients tracking_clients pubsub_clients
      watching_clients clients_in_timeout_table total_watched_keys total_blocking_keys
      total_blocking_keys_on_nokey\
      """),
  MEMORY(
      "Memory",
      """
      used_memory used_memory_human used_memory_rss used_memory_rss_human used_memory_peak
      used_memory_peak_human used_memory_peak_perc allocator_allocated allocator_active
      allocator_resident total_system_memory total_system_memory_human used_memory_lua
      used_memory_vm_eval used_memory_lua_human number_of_cached_scripts number_of_functions
      number_of_libraries used_memory_vm_functions maxmemory maxmemory_human maxmemory_policy
      allocator_frag_ratio allocator_frag_bytes mem_fragmentation_ratio mem_fragmentation_bytes
      mem_not_counted_for_evict
      mem_replication_backlog mem_clients_slaves mem_clients_normal mem_aof_buffer mem_allocator
      active_defrag_running lazyfree_pending_objects\
      """),
  PERSISTENCE(
      "Persistence",
      """
      loading async_loading rdb_changes_since_last_save rdb_bgsave_in_progress rdb_last_save_time
      rdb_last_bgsave_status rdb_last_bgsave_time_sec rdb_current_bgsave_time_sec rdb_saves
      rdb_last_load_keys_expired rdb_last_load_keys_loaded aof_enabled aof_rewrite_in_progress
      aof_rewrite_scheduled aof_last_rewrite_time_sec aof_current_rewrite_time_sec
      aof_last_bgrewrite_status aof_rewrites aof_rewrites_consecutive_failures aof_last_write_status
      aof_current_size aof_base_size aof_buffer_length
      loading_start_time loading_total_bytes loading_loaded_bytes
      loading_loaded_perc loading_eta_seconds\
      """),
  STATS(
      "Stats",
      """
      total_connections_received total_commands_processed instantaneous_ops_per_sec
      total_net_input_bytes total_net_output_bytes instantaneous_input_kbps
      instantaneous_output_kbps rejected_connections sync_full sync_partial_ok sync_partial_err
      expired_subkeys expired_keys evicted_keys evicted_clients evicted_scripts keyspace_hits
      keyspace_misses pubsub_channels pubsub_patterns pubsubshard_channels tracking_total_keys
      tracking_total_items tracking_total_prefixes total_error_replies
      client_query_buffer_limit_disconnections client_output_buffer_limit_disconnections\
      """),
  REPLICATION("Replication", ""),
  CPU("CPU", ""),
  MODULES("Modules", ""),
  COMMANDSTATS("Commandstats", ""),
  ERRORSTATS("Errorstats", ""),
  LATENCYSTATS("Latencystats", ""),
  CLUSTER("Cluster", ""),
  KEYSPACE("Keyspace", ""),
  SENTINEL("Sentinel", "");

  private final String title;
  private final String fieldOrder;

  InfoSection(String title, String fieldOrder) {
    this.title = title;
    this.fieldOrder = fieldOrder;
  }

  String title() {
    return title;
  }

  List<String> fieldOrder() {
    return fieldOrder.isEmpty() ? List.of() : List.of(fieldOrder.replace('\n', ' ').split(" "));
  }

  /// Whether `INFO` shows it unasked.
  boolean isDefault() {
    return this != COMMANDSTATS && this != LATENCYSTATS;
  }
}
