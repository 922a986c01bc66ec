package dev.larder.server.settings;

/// Where a server listens.
public record HostAndPort(String host, int port) {
  /// Whether both are spelled alike, but for letter case.
  public boolean matches(HostAndPort other) {
    return port == other.port && host.equalsIgnoreCase(other.host);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
