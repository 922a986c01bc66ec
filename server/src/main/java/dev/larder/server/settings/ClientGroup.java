package dev.larder.server.settings;

import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.bytes;
import static dev.larder.server.config.Types.number;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// What one client, and all together, may take.
final class ClientGroup {
  private static final SettingType<Integer> CLIENTS =
      number(1, 0xFFFF_FFFFL)
          .map(count -> (int) Math.min(count, Integer.MAX_VALUE), Integer::longValue);

  private ClientGroup() {}

  static void declare(Configuration configuration, EngineSettings engine, ServerSettings server) {
    SettingGroup group = configuration.group("Clients");
    group.obeyed(
        "maxclients",
        CLIENTS,
        () -> server.maxClients,
        value -> server.maxClients = value,
        "The most connections at once.");
    group.obeyed(
        "timeout",
        NATURAL,
        () -> server.idleTimeoutSeconds,
        value -> server.idleTimeoutSeconds = value,
        "The seconds after which an idle client is closed; 0 for never.");
    group.obeyed(
        "proto-max-bulk-len",
        bytes(1 << 20),
        () -> engine.longestBulkBytes,
        value -> engine.longestBulkBytes = value,
        "The longest word of a request, and the longest string value.");
    group.obeyed(
        "client-query-buffer-limit",
        bytes(1 << 20),
        () -> server.queryBufferLimitBytes,
        value -> server.queryBufferLimitBytes = value,
        "The requests that may wait to be run, for one client.");
    group.obeyed(
        "client-output-buffer-limit",
        OutputLimits.TYPE,
        () -> OutputLimits.of(server),
        limits -> limits.applyTo(server),
        "The replies that may wait for one client of a class: a size never to pass, and a size not"
            + " to pass for longer than the seconds. 0 is no limit.");
  }
}
