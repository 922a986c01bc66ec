package dev.larder.server.settings;

import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.integer;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// The sizes up to which collections stay packed.
final class EncodingGroup {

  private EncodingGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("Encodings");
    group
        .obeyed(
            "hash-max-listpack-entries",
            COUNT,
            () -> engine.hashMaxListpackEntries,
            value -> engine.hashMaxListpackEntries = value,
            "The most fields in a packed hash.")
        .alias("hash-max-ziplist-entries");
    group
        .obeyed(
            "hash-max-listpack-value",
            BYTES,
            () -> engine.hashMaxListpackValue,
            value -> engine.hashMaxListpackValue = value,
            "The longest field or value in a packed hash.")
        .alias("hash-max-ziplist-value");
    group
        .kept(
            "list-max-listpack-size",
            integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
            "-2",
            "The most elements in a list's block; -1 to -5 for 4 to 64 KB.")
        .alias("list-max-ziplist-size");
    group.kept(
        "list-compress-depth", NATURAL, "0", "The blocks left uncompressed at each end of a list.");
    group.obeyed(
        "set-max-intset-entries",
        COUNT,
        () -> engine.setMaxIntsetEntries,
        value -> engine.setMaxIntsetEntries = value,
        "The most members in a packed set of integers.");
    group.obeyed(
        "set-max-listpack-entries",
        COUNT,
        () -> engine.setMaxListpackEntries,
        value -> engine.setMaxListpackEntries = value,
        "The most members in any other packed set.");
    group.obeyed(
        "set-max-listpack-value",
        COUNT,
        () -> engine.setMaxListpackValue,
        value -> engine.setMaxListpackValue = value,
        "The longest member in a packed set.");
    group
        .obeyed(
            "zset-max-listpack-entries",
            COUNT,
            () -> engine.zsetMaxListpackEntries,
            value -> engine.zsetMaxListpackEntries = value,
            "The most members in a packed sorted set.")
        .alias("zset-max-ziplist-entries");
    group
        .obeyed(
            "zset-max-listpack-value",
            BYTES,
            () -> engine.zsetMaxListpackValue,
            value -> engine.zsetMaxListpackValue = value,
            "The longest member in a packed sorted set.")
        .alias("zset-max-ziplist-value");
    group.obeyed(
        "stream-node-max-bytes",
        BYTES,
        () -> engine.streamNodeMaxBytes,
        value -> engine.streamNodeMaxBytes = value,
        "The size of a stream's block.");
    group.obeyed(
        "stream-node-max-entries",
        COUNT,
        () -> engine.streamNodeMaxEntries,
        value -> engine.streamNodeMaxEntries = value,
        "The most entries in a stream's block.");
  }
}
