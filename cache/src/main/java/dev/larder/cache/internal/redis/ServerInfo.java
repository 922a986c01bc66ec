package dev.larder.cache.internal.redis;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HashMap;
import java.util.Map;

/// What a server says of itself in `INFO`.
record ServerInfo(Map<String, String> fields) {
  static ServerInfo parse(String text) {
    var fields = new HashMap<String, String>();
    text.lines()
        .map(line -> line.split(":", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> fields.put(pair[0], pair[1]));
    return new ServerInfo(fields);
  }

  /// The run id changes with a restart. The former replication id changes with a promotion, which
  /// tells a primary that was deposed and promoted again from one that never lost its place.
  long run() {
    return Hashing.komihash5_0()
        .hashCharsToLong(field("run_id") + fields.getOrDefault("master_replid2", ""));
  }

  /// Counts evictions, and writes refused for lack of room, after which we delete the key instead.
  long evictions() {
    return Long.parseLong(field("evicted_keys"))
        + Long.parseLong(fields.getOrDefault("errorstat_OOM", "0").replace("count=", ""));
  }

  boolean isPrimary() {
    return field("role").equals("master");
  }

  boolean isCluster() {
    return "1".equals(fields.get("cluster_enabled"));
  }

  long timeMillis() {
    return Long.parseLong(field("server_time_usec")) / 1000;
  }

  String field(String name) {
    String value = fields.get(name);
    if (value == null) {
      throw new IllegalStateException(
          "The server's INFO has no " + name + ". Use Larder, Redis 7 or later, or Valkey.");
    }
    return value;
  }
}
