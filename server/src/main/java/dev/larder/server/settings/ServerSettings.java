package dev.larder.server.settings;

import dev.larder.engine.settings.Access;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The volatile fields may change while the server runs. The others are read once, at the start.
public final class ServerSettings {
  /// A [#port] for the system to choose. It is replaced by the real one at the start.
  public static final int ANY_PORT = -1;

  /// 0 for no TCP.
  public int port = 6379;

  public final TlsSettings tls = new TlsSettings();
  public final ReplicationSettings replication = new ReplicationSettings();
  public final ClusterSettings cluster = new ClusterSettings();
  public final ConsoleSettings console = new ConsoleSettings();

  /// `*` and `::*` are every IPv4 and IPv6 address. One that starts with `-` may be unavailable.
  public List<String> bind = List.of("127.0.0.1", "-::1");

  /// Empty for none.
  public String unixSocket = "";

  /// Permission bits, or 0 to leave them to the umask.
  public int unixSocketMode;

  public int backlog = 511;
  public IoTransport transport = IoTransport.AUTO;

  /// Past a few loops the engine lock, not the sockets, sets the pace.
  public int ioThreads = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8);

  public volatile boolean protectedMode = true;
  public volatile List<AddressRange> deniedClients = List.of();
  public volatile int maxClients = 10_000;

  /// 0 for none.
  public volatile int keepAliveSeconds = 300;

  /// 0 for none.
  public volatile int idleTimeoutSeconds;

  public volatile long queryBufferLimitBytes = 1 << 30;
  public volatile OutputLimit outputLimit = OutputLimit.NONE;
  public volatile OutputLimit replicaOutputLimit = new OutputLimit(256 << 20, 64 << 20, 60);
  public volatile OutputLimit subscriberOutputLimit = new OutputLimit(32 << 20, 8 << 20, 60);

  /// What all clients' buffers may hold together; 0 for as much as the JVM's heap may.
  public volatile long clientBudgetBytes;

  /// What [#clientBudgetBytes] is worked out from.
  Share clientBudget = new Share(0, false);

  /// What relative paths start from. A JVM cannot change its working folder, and may be shared.
  public volatile Path dir = Path.of("");

  /// Empty for none.
  public String aclFile = "";

  /// The words after `user` of each such line that the server started with.
  public final List<List<String>> userLines = new ArrayList<>();

  /// The same for `rename-command`.
  public final List<List<String>> renameLines = new ArrayList<>();

  /// Who may change the settings that decide where files are written.
  public Access protectedSettings = Access.NO;

  /// What the backlog keeps anyway does not count against a replica.
  public OutputLimit effectiveReplicaOutputLimit() {
    OutputLimit limit = replicaOutputLimit;
    return limit.hardBytes() == 0 || limit.hardBytes() >= replication.backlogBytes
        ? limit
        : new OutputLimit(replication.backlogBytes, limit.softBytes(), limit.softSeconds());
  }

  public boolean denies(InetAddress client) {
    return !deniedClients.isEmpty()
        && deniedClients.stream().anyMatch(range -> range.contains(client));
  }

  public long effectiveClientBudgetBytes() {
    return clientBudgetBytes == 0 ? Runtime.getRuntime().maxMemory() : clientBudgetBytes;
  }
}
