package dev.larder.server.settings;

import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.oneOf;

import com.sun.management.OperatingSystemMXBean;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import dev.larder.store.Glob;
import java.lang.management.ManagementFactory;
import java.util.List;

/// The memory limit, and which keys make way at it.
final class MemoryGroup {
  private static final long JVM_BYTES = 150 << 20;
  private static final SettingType<Long> MEMORY_LIMIT =
      new SettingType<>(
          "size or percentage",
          SettingType.Shape.AMOUNT,
          text -> Share.parse(text).bytesOf(() -> roomForData(systemMemoryBytes())),
          String::valueOf);
  private static final SettingType<Share> CLIENT_BUDGET =
      new SettingType<>(
          "size or percentage",
          SettingType.Shape.AMOUNT,
          MemoryGroup::parseBudget,
          Share::toString);
  private static final SettingType<List<Glob>> PATTERNS =
      WORDS
          .map(
              words -> words.stream().map(Glob::new).toList(),
              globs -> globs.stream().map(Glob::toString).toList())
          .shown("patterns");

  private MemoryGroup() {}

  static void declare(Configuration configuration, EngineSettings engine, ServerSettings server) {
    SettingGroup group = configuration.group("Memory and eviction");
    group.obeyed(
        "maxmemory",
        MEMORY_LIMIT,
        () -> engine.maxMemoryBytes,
        value -> {
          engine.maxMemoryBytes = value;
          updateBudget(engine, server);
        },
        "The most memory that data may take; 0 for no limit. A percentage is of the container's"
            + " memory, or else the machine's, less 150 MB for the JVM.");
    group.obeyed(
        "maxmemory-clients",
        CLIENT_BUDGET,
        () -> server.clientBudget,
        value -> {
          server.clientBudget = value;
          updateBudget(engine, server);
        },
        "What all clients' buffers may hold together; 0 for as much as the JVM's heap may. A"
            + " percentage is of `maxmemory`.");
    group.obeyed(
        "maxmemory-policy",
        oneOf(EvictionPolicy.class),
        () -> engine.evictionPolicy,
        value -> engine.evictionPolicy = value,
        "Which keys make way when memory is full.");
    group.obeyed(
        "maxmemory-samples",
        integer(1, 64),
        () -> engine.samples,
        value -> engine.samples = value,
        "The keys compared to choose one to evict, or checked in a round of `sampled` expiry.");
    group.obeyed(
        "maxmemory-pinned",
        PATTERNS,
        () -> engine.pinnedKeys,
        value -> engine.pinnedKeys = value,
        "Keys that match any of these are never evicted.");
    group.obeyed(
        "lfu-log-factor",
        NATURAL,
        () -> engine.lfuLogFactor,
        value -> engine.lfuLogFactor = value,
        "The higher, the more uses it takes to raise a key's frequency.");
    group.obeyed(
        "lfu-decay-time",
        NATURAL,
        () -> engine.lfuDecayMinutes,
        value -> engine.lfuDecayMinutes = value,
        "The idle minutes that lower a key's frequency by one; 0 for never.");
    group.kept(
        "maxmemory-eviction-tenacity",
        integer(0, 100),
        "10",
        "How long Redis evicts at a stretch.");
  }

  private static void updateBudget(EngineSettings engine, ServerSettings server) {
    server.clientBudgetBytes = server.clientBudget.bytesOf(() -> engine.maxMemoryBytes);
  }

  private static Share parseBudget(String text) {
    try {
      return Share.parse(text);
    } catch (SettingException e) {
      throw text.matches("[0-9]+%")
          ? e
          : new SettingException("argument must be a memory or percent value");
    }
  }

  /// Some is left however small the system, since a limit of 0 would be none.
  static long roomForData(long systemBytes) {
    return Math.max(systemBytes - JVM_BYTES, systemBytes / 8);
  }

  /// The JVM reports its container's limit, if there is one.
  private static long systemMemoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
