package dev.larder.engine.snapshot;

import dev.larder.engine.keyspace.TypeCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/// What a loader has found in a snapshot.
public final class Inventory {
  /// The property that names the replication stream in which a snapshot was taken.
  public static final String REPLICATION_ID = "repl-id";

  /// Such as `redis-ver` and `repl-id`.
  public final Map<String, String> properties = new LinkedHashMap<>();

  /// The modules whose own data, which is no key's value, was passed over.
  public final Set<String> skippedModules = new TreeSet<>();

  public int version;
  public boolean hasChecksum;
  public int highestDatabase;
  public int libraries;

  /// With those that have expired.
  public long keys;

  public long keysWithDeadline;
  public long expiredKeys;

  /// Collections without elements, which some versions of Redis left behind. They are not loaded.
  public long emptyKeys;

  private final long[] keysByType = new long[TypeCode.values().length];

  @SuppressWarnings("EnumOrdinal")
  public long keysOf(TypeCode type) {
    return keysByType[type.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal")
  void count(TypeCode type) {
    keys++;
    keysByType[type.ordinal()]++;
  }
}
