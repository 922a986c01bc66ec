package dev.larder.engine.settings;

import dev.larder.store.Glob;
import java.util.List;

/// The engine reads these as it goes, so a change made under the engine lock applies to the next
/// command. Those that are read outside the lock are volatile.
public final class EngineSettings {
  /// What `HELLO` and `INFO` say that the server is.
  public String mode = "standalone";

  /// Whether keys are in slots, as on a node of a cluster. It does not change.
  public boolean clustered;

  /// Read once, at the start.
  public int databases = 16;

  /// The default user's password; empty for none.
  public String password = "";

  /// Whether a new session must log in. It follows from the default user.
  public volatile boolean loginRequired;

  /// Whether a new user may use every channel.
  public boolean allChannelsByDefault;

  public long aclLogLength = 128;

  /// Who may call `DEBUG`.
  public Access debugAccess = Access.NO;

  /// The longest word of a request, and the longest string value.
  public volatile long longestBulkBytes = 512 << 20;

  /// The most that a command may copy while it works. A short request can name one value so often
  /// that the system would end the process.
  public long mostWorkingBytes = Runtime.getRuntime().maxMemory();

  public int hz = 10;
  public ExpireStrategy expireStrategy = ExpireStrategy.TIMELY;

  /// 0 for no limit.
  public long maxMemoryBytes;

  public boolean replicaIgnoresMaxMemory = true;
  public EvictionPolicy evictionPolicy = EvictionPolicy.NOEVICTION;
  public int samples = 5;
  public int lfuLogFactor = 10;
  public int lfuDecayMinutes = 1;

  /// Keys that match one of these are never evicted.
  public List<Glob> pinnedKeys = List.of(new Glob("larder:pin:*"));

  /// Whether `FLUSHALL` and `FLUSHDB` free memory in the background unless told otherwise.
  public boolean lazyFlush;

  /// A collection stays packed in its entry up to so many members, of so many bytes each.
  public long hashMaxListpackEntries = 512;

  public long hashMaxListpackValue = 64;
  public long setMaxIntsetEntries = 512;
  public long setMaxListpackEntries = 128;
  public long setMaxListpackValue = 64;
  public long zsetMaxListpackEntries = 128;
  public long zsetMaxListpackValue = 64;

  /// A sparse HyperLogLog that would grow past this turns dense.
  public long mostSparseSketchBytes = 3000;

  public final FilterSettings filters = new FilterSettings();

  /// When a stream's block is full; 0 for no limit.
  public long streamNodeMaxBytes = 4096;

  public long streamNodeMaxEntries = 100;

  public EventClasses notifiedEvents = EventClasses.NONE;

  /// The most keys whose readers are remembered for `CLIENT TRACKING`; 0 for no limit.
  public long mostTrackedKeys = 1_000_000;

  /// How long a script runs before other clients get `BUSY`; 0 for never.
  public long busyMillis = 5000;

  /// The most memory that each of the two Lua interpreters may hold.
  public long scriptMemoryBytes = 512 << 20;

  /// Whether uses of keys are sampled for `INSIGHT`.
  public boolean insightSampling = true;

  /// Negative to log nothing.
  public long slowLogMicros = 10_000;

  public long slowLogLength = 128;

  /// 0 to record no stalls.
  public long latencyThresholdMillis;

  /// Whether each command's durations are kept for percentiles.
  public boolean latencyTracking = true;

  /// Numbers from 0 to 100, spelled as `INFO` labels them.
  public List<String> latencyPercentiles = List.of("50", "99", "99.9");

  /// Whether strings are compressed in snapshots and by `DUMP`.
  public boolean rdbCompression = true;
}
