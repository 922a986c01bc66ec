package dev.larder.server.settings;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.Setting;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.Types;
import java.util.List;

/// Where the console listens, and by which names.
public final class ConsoleSettings {
  /// 0 for no console. [ServerSettings#ANY_PORT] is replaced by the real one at the start.
  public int port;

  public String bind = "127.0.0.1";
  public volatile List<String> hosts = List.of();

  void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Monitoring");
    group
        .obeyed(
            "console-port",
            Types.PORT,
            () -> port,
            value -> port = value,
            "The HTTP port of [the console](console.md), `/metrics` and `/health`; 0 for none.")
        .with(Setting.Trait.FIXED);
    group
        .obeyed(
            "console-bind",
            Types.TEXT,
            () -> bind,
            value -> bind = value,
            "The one address that the console listens on.")
        .with(Setting.Trait.FIXED);
    group.obeyed(
        "console-hosts",
        Types.WORDS,
        () -> hosts,
        value -> hosts = value,
        "The host names by which the console may be reached, besides `localhost` and its address.");
  }
}
