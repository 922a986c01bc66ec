package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.Access;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.Types;

/// Scripts, and modules, which Larder does not have.
final class ExtensionGroup {

  private ExtensionGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("Scripts and modules");

    group
        .obeyed(
            "busy-reply-threshold",
            COUNT,
            () -> engine.busyMillis,
            value -> engine.busyMillis = value,
            "The milliseconds after which other clients get `BUSY` and a script can be killed; 0"
                + " for never.")
        .alias("lua-time-limit");
    group.obeyed(
        "lua-memory-limit",
        Types.bytes(1 << 20, Integer.MAX_VALUE),
        () -> engine.scriptMemoryBytes,
        value -> engine.scriptMemoryBytes = value,
        "The most memory that scripts may hold, and functions likewise; under 2gb.");
    group.unsupportedInstruction("loadmodule", "modules");
    group
        .kept("enable-module-command", oneOf(Access.class), "no", "Who may load modules.")
        .with(FIXED);
  }
}
