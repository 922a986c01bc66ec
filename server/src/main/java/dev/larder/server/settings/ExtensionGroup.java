package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.Access;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// Scripts and modules, which Larder does not have.
final class ExtensionGroup {

  private ExtensionGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Scripts and modules");

    group
        .kept(
            "busy-reply-threshold",
            COUNT,
            "5000",
            "The milliseconds after which a script can be killed.")
        .alias("lua-time-limit");
    group.unsupportedInstruction("loadmodule", "modules");
    group
        .kept("enable-module-command", oneOf(Access.class), "no", "Who may load modules.")
        .with(FIXED);
  }
}
