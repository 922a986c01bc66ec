package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.PORT;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.WORDS;

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// The console's address.
final class ConsoleGroup {
  private ConsoleGroup() {}

  static void declare(Configuration configuration, ConsoleSettings console) {
    SettingGroup group = configuration.group("Monitoring");
    group
        .obeyed(
            "console-port",
            PORT,
            () -> console.port,
            value -> console.port = value,
            "The HTTP port of [the console](console.md), `/metrics` and `/health`; 0 for none.")
        .with(FIXED);
    group
        .obeyed(
            "console-bind",
            TEXT,
            () -> console.bind,
            value -> console.bind = value,
            "The one address that the console listens on.")
        .with(FIXED);
    group.obeyed(
        "console-hosts",
        WORDS,
        () -> console.hosts,
        value -> console.hosts = value,
        "The host names by which the console may be reached, besides `localhost` and its address.");
  }
}
