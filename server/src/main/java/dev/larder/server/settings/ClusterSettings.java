package dev.larder.server.settings;

/// How a node of a cluster behaves. Guarded by the engine lock.
public final class ClusterSettings {
  public String fileName = "nodes.conf";
  public long timeoutMillis = 15_000;

  /// 0 for the usual limit.
  public long relayLimitBytes;

  /// `ip`, `hostname` or `unknown-endpoint`.
  public String endpointType = "ip";

  /// Empty for the address by which the sentinels know it.
  public String announcedHost = "";

  /// 0 for the port by which the sentinels know it.
  public int announcedPort;

  /// 0 for `tls-port`.
  public int announcedTlsPort;

  /// Empty for none.
  public String announcedHostname = "";
}
