package dev.larder.engine.info;

import dev.larder.engine.keyspace.Compactor;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.KeyspaceStats;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Allocator;
import java.util.function.LongSupplier;

/// The fields about keys, and the memory that they take.
public final class KeyspaceInfo {
  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Compactor compactor;
  private final LongSupplier peakBytes;

  public KeyspaceInfo(
      Keyspace keyspace, EngineSettings settings, Compactor compactor, LongSupplier peakBytes) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.compactor = compactor;
    this.peakBytes = peakBytes;
  }

  public void addTo(Info info) {
    info.add(InfoSection.MEMORY, this::memory);
    info.add(InfoSection.STATS, this::stats);
    info.add(InfoSection.KEYSPACE, this::databases);
  }

  private void memory(Fields fields) {
    Allocator allocator = keyspace.allocator();
    long used = allocator.usedBytes();
    long peak = Math.max(used, peakBytes.getAsLong());
    fields.putBytes("used_memory", used);
    fields.putBytes("used_memory_peak", peak);
    fields.put("used_memory_peak_perc", Fields.decimal(100.0 * used / peak, 2) + "%");
    fields.put("allocator_allocated", used);
    fields.put("allocator_active", allocator.activeBytes());
    fields.put("allocator_resident", allocator.activeBytes() + allocator.idleBytes());
    fields.putBytes("maxmemory", settings.maxMemoryBytes);
    fields.put("maxmemory_policy", settings.evictionPolicy.label());
    fields.putFraction("allocator_frag_ratio", (double) allocator.activeBytes() / used);
    fields.put("allocator_frag_bytes", allocator.activeBytes() - used);
    fields.put("mem_allocator", "larder");
    // Buffers are no part of used_memory.
    fields.put("mem_not_counted_for_evict", 0);
    fields.put("active_defrag_running", compactor.isRunning());
    fields.put("lazyfree_pending_objects", keyspace.reclaimer().pendingEntries());
  }

  private void stats(Fields fields) {
    KeyspaceStats stats = keyspace.stats();
    fields.put("expired_subkeys", stats.expiredParts());
    fields.put("expired_keys", stats.expired());
    fields.put("evicted_keys", stats.evicted());
    fields.put("keyspace_hits", stats.hits());
    fields.put("keyspace_misses", stats.misses());
    fields.putFraction("expired_lag_mean_ms", stats.meanExpiryLagMillis());
    fields.put("expired_lag_max_ms", stats.longestExpiryLagMillis());
  }

  private void databases(Fields fields) {
    for (Database database : keyspace.databases()) {
      if (database.size() > 0) {
        fields.put(
            "db" + database.number(),
            "keys="
                + database.size()
                + ",expires="
                + database.keysWithDeadline()
                + ",avg_ttl="
                + database.meanTimeToLiveMillis()
                + ",subexpiry="
                + database.keysWithPartsDue());
      }
    }
  }
}
