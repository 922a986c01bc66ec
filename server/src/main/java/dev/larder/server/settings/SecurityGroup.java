package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.SECRET;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.Access;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// Who may connect, and what they may do.
final class SecurityGroup {

  private SecurityGroup() {}

  static void declare(Configuration configuration, EngineSettings engine, ServerSettings server) {
    SettingGroup group = configuration.group("Security");
    group
        .obeyed(
            "requirepass",
            TEXT,
            () -> engine.password,
            value -> engine.password = value,
            "The password that clients must give; empty for none.")
        .with(SECRET);
    group.obeyed(
        "protected-mode",
        YES_NO,
        () -> server.protectedMode,
        value -> server.protectedMode = value,
        "Whether, with no password, only this machine may connect.");
    group
        .obeyed(
            "enable-protected-configs",
            oneOf(Access.class),
            () -> server.protectedSettings,
            value -> server.protectedSettings = value,
            "Who may change the settings marked protected.")
        .with(FIXED);
    group
        .obeyed(
            "enable-debug-command",
            oneOf(Access.class),
            () -> engine.debugAccess,
            value -> engine.debugAccess = value,
            "Who may call `DEBUG`.")
        .with(FIXED);
    group.unsupportedInstruction("user", "ACL users").with(SECRET);
    group.unsupported("aclfile", PATH, "", "a file of ACL users").with(FIXED);
    group.unsupportedInstruction("rename-command", "renaming or hiding commands").with(SECRET);
    group.kept(
        "acl-pubsub-default",
        oneOf("allchannels", "resetchannels"),
        "resetchannels",
        "The channels that a new ACL user may use.");
    group.kept("acllog-max-len", COUNT, "128", "The refusals that the ACL log keeps.");
  }
}
