package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.ExpireStrategy;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// Databases, and how expired keys are reclaimed.
final class KeyspaceGroup {
  /// As in Redis, a rate out of range is brought into it.
  private static final SettingType<Integer> HZ =
      NATURAL.map(hz -> Math.clamp(hz, 1, 500), hz -> hz).shown("1 to 500");

  private KeyspaceGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("Keys and expiry");
    group
        .obeyed(
            "databases",
            integer(1, 1 << 16),
            () -> engine.databases,
            value -> engine.databases = value,
            "The number of databases.")
        .with(FIXED);
    group.obeyed(
        "expire-strategy",
        oneOf(ExpireStrategy.class),
        () -> engine.expireStrategy,
        value -> engine.expireStrategy = value,
        "When an expired key's memory is freed: at its deadline, when a sample finds it, or when it"
            + " is touched.");
    group.obeyed(
        "hz",
        HZ,
        () -> engine.hz,
        value -> engine.hz = value,
        "How many times a second an idle server does its upkeep, and `sampled` expiry runs.");
    group.obeyed(
        "lazyfree-lazy-user-flush",
        YES_NO,
        () -> engine.lazyFlush,
        value -> engine.lazyFlush = value,
        "Whether `FLUSHALL` and `FLUSHDB` free memory in the background by default.");
    group.kept(
        "lazyfree-lazy-user-del",
        YES_NO,
        "no",
        "Larder always frees big values in the background.");
    group.kept(
        "lazyfree-lazy-server-del", YES_NO, "no", "The same, for values that a command replaces.");
    group.kept("lazyfree-lazy-expire", YES_NO, "no", "The same, for expired values.");
    group.kept("lazyfree-lazy-eviction", YES_NO, "no", "The same, for evicted values.");
  }
}
