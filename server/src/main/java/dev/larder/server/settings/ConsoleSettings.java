package dev.larder.server.settings;

import java.util.List;

/// Where the console listens, and by which names.
public final class ConsoleSettings {
  /// 0 for no console. [ServerSettings#ANY_PORT] is replaced by the real one at the start.
  public int port;

  public String bind = "127.0.0.1";
  public volatile List<String> hosts = List.of();
}
