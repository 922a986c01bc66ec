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
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import dev.larder.server.config.Types;
import java.util.List;

/// Who may connect, and what they may do.
final class SecurityGroup {

  private static final SettingType<List<AddressRange>> RANGES =
      Types.WORDS
          .map(
              words -> words.stream().map(AddressRange::parse).toList(),
              ranges -> ranges.stream().map(AddressRange::toString).toList())
          .shown("addresses");

  private SecurityGroup() {}

  static void declare(Configuration configuration, EngineSettings engine, ServerSettings server) {
    SettingGroup group = configuration.group("Security");
    group
        .obeyed(
            "requirepass",
            TEXT,
            () -> engine.password,
            value -> engine.password = value,
            "The default user's password; empty for none.")
        .with(SECRET);
    group.obeyed(
        "protected-mode",
        YES_NO,
        () -> server.protectedMode,
        value -> server.protectedMode = value,
        "Whether, with no password, only this machine may connect.");
    group.obeyed(
        "deny-clients",
        RANGES,
        () -> server.deniedClients,
        value -> server.deniedClients = value,
        "The addresses, and ranges such as `10.0.0.0/8`, that may not connect. A change also closes"
            + " their connections.");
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
    group
        .instruction(
            "user",
            words -> {
              if (words.isEmpty()) {
                throw new SettingException(
                    "wrong number of arguments", "The user's name is missing.");
              }
              server.userLines.add(words);
            },
            "A user's name and [rules](security.md#rules). One line for each user.")
        .with(SECRET);
    group
        .obeyed(
            "aclfile",
            PATH,
            () -> server.aclFile,
            value -> server.aclFile = value,
            "A file of users, in place of `user` lines.")
        .with(FIXED);
    group
        .instruction(
            "rename-command",
            words -> {
              if (words.size() != 2) {
                throw new SettingException(
                    "wrong number of arguments", "Give the command, and its new name or \"\".");
              }
              server.renameLines.add(words);
            },
            "A command and its [new name](security.md#hiding-commands), or `\"\"` to hide it.")
        .with(SECRET);
    group.obeyed(
        "acl-pubsub-default",
        oneOf("allchannels", "resetchannels"),
        () -> engine.allChannelsByDefault ? "allchannels" : "resetchannels",
        value -> engine.allChannelsByDefault = value.equals("allchannels"),
        "The channels that a new ACL user may use.");
    group.obeyed(
        "acllog-max-len",
        COUNT,
        () -> engine.aclLogLength,
        value -> engine.aclLogLength = value,
        "The refusals that the ACL log keeps.");
  }
}
