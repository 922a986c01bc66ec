package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Setting.Trait.SECRET;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PORT;
import static dev.larder.server.config.Types.POSITIVE;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.bytes;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.util.List;
import java.util.Optional;

/// Following a primary, and serving replicas.
final class ReplicationGroup {
  private static final SettingType<Optional<HostAndPort>> PRIMARY =
      WORDS.map(ReplicationGroup::toPrimary, ReplicationGroup::toWords).shown("host port");

  private ReplicationGroup() {}

  static void declare(
      Configuration configuration, EngineSettings engine, ReplicationSettings replication) {
    SettingGroup group = configuration.group("Replication");
    declareLink(group, replication);
    declareReplica(group, engine, replication);
    declarePrimary(group, replication);
    declareKept(group);
  }

  private static void declareLink(SettingGroup group, ReplicationSettings replication) {
    group
        .obeyed(
            "replicaof",
            PRIMARY,
            () -> replication.primary,
            value -> replication.primary = value,
            "The primary to [follow](replication.md). `REPLICAOF` changes it.")
        .alias("slaveof")
        .with(FIXED);
    group
        .obeyed(
            "masterauth",
            TEXT,
            () -> replication.password,
            value -> replication.password = value,
            "The password that a replica gives its primary.")
        .with(SECRET);
    group
        .obeyed(
            "masteruser",
            TEXT,
            () -> replication.user,
            value -> replication.user = value,
            "The user as whom a replica logs in.")
        .with(SECRET);
    group.obeyed(
        "bind-source-addr",
        TEXT,
        () -> replication.sourceAddress,
        value -> replication.sourceAddress = value,
        "The address from which a replica connects to its primary.");
    group.obeyed(
        "repl-timeout",
        POSITIVE,
        () -> replication.timeoutSeconds,
        value -> replication.timeoutSeconds = value,
        "The seconds of silence that break a replication link.");
    group
        .obeyed(
            "replica-announce-ip",
            TEXT,
            () -> replication.announcedHost,
            value -> replication.announcedHost = value,
            "The address that a replica gives as its own.")
        .alias("slave-announce-ip");
    group
        .obeyed(
            "replica-announce-port",
            PORT,
            () -> replication.announcedPort,
            value -> replication.announcedPort = value,
            "The port that a replica gives as its own.")
        .alias("slave-announce-port");
  }

  private static void declareReplica(
      SettingGroup group, EngineSettings engine, ReplicationSettings replication) {
    group
        .obeyed(
            "replica-serve-stale-data",
            YES_NO,
            () -> replication.servesStaleData,
            value -> replication.servesStaleData = value,
            "Whether a replica answers while cut off.")
        .alias("slave-serve-stale-data");
    group
        .obeyed(
            "replica-read-only",
            YES_NO,
            () -> replication.readOnly,
            value -> replication.readOnly = value,
            "Whether a replica refuses writes.")
        .alias("slave-read-only");
    group
        .obeyed(
            "replica-priority",
            NATURAL,
            () -> replication.priority,
            value -> replication.priority = value,
            "A replica's rank for promotion, lowest first; 0 for never.")
        .alias("slave-priority");
    group.obeyed(
        "replica-announced",
        YES_NO,
        () -> replication.announced,
        value -> replication.announced = value,
        "Whether sentinels tell clients of a replica.");
    group
        .obeyed(
            "replica-ignore-maxmemory",
            YES_NO,
            () -> engine.replicaIgnoresMaxMemory,
            value -> engine.replicaIgnoresMaxMemory = value,
            "Whether a replica leaves eviction to its primary.")
        .alias("slave-ignore-maxmemory");
    group.obeyed(
        "replica-full-sync-buffer-limit",
        BYTES,
        () -> replication.syncBufferBytes,
        value -> replication.syncBufferBytes = value,
        "The primary's writes that a replica holds while it loads a full sync; 0 for its own hard"
            + " output limit for replicas.");
    group.obeyed(
        "propagation-error-behavior",
        oneOf("ignore", "panic", "panic-on-replicas"),
        () -> replication.onError,
        value -> replication.onError = value,
        "What a replica does when a command of its primary fails: it logs that, and with either"
            + " `panic` it also syncs anew. With plain `panic`, a command of the log that fails"
            + " stops the start.");
  }

  private static void declarePrimary(SettingGroup group, ReplicationSettings replication) {
    group
        .obeyed(
            "min-replicas-to-write",
            NATURAL,
            () -> replication.leastToWrite,
            value -> replication.leastToWrite = value,
            "Writes are refused unless so many replicas are connected and do not lag.")
        .alias("min-slaves-to-write");
    group.obeyed(
        "min-replicas-to-ack",
        NATURAL,
        () -> replication.leastToAcknowledge,
        value -> replication.leastToAcknowledge = value,
        "A write is [answered](replication.md#what-is-safe) only once so many replicas have it.");
    group
        .obeyed(
            "min-replicas-max-lag",
            NATURAL,
            () -> replication.mostLagSeconds,
            value -> replication.mostLagSeconds = value,
            "The seconds of silence past which a replica does not count, and that a write waits for"
                + " replicas.")
        .alias("min-slaves-max-lag");
    group
        .obeyed(
            "repl-ping-replica-period",
            POSITIVE,
            () -> replication.pingSeconds,
            value -> replication.pingSeconds = value,
            "The seconds between a primary's pings.")
        .alias("repl-ping-slave-period");
    group.obeyed(
        "repl-backlog-size",
        bytes(1),
        () -> replication.backlogBytes,
        value -> replication.backlogBytes = value,
        "The recent writes kept for replicas that reconnect.");
    group.obeyed(
        "repl-backlog-ttl",
        COUNT,
        () -> replication.backlogSeconds,
        value -> replication.backlogSeconds = value,
        "The seconds that those outlive the last replica; 0 for ever.");
    group.obeyed(
        "shutdown-timeout",
        NATURAL,
        () -> replication.shutdownSeconds,
        value -> replication.shutdownSeconds = value,
        "The seconds that a shutdown waits for replicas to catch up.");
  }

  private static void declareKept(SettingGroup group) {
    group.kept(
        "replica-ignore-disk-write-errors",
        YES_NO,
        "no",
        "Whether a replica goes on when its disk fails. Larder's always does.");
    group
        .kept(
            "replica-lazy-flush",
            YES_NO,
            "no",
            "Whether a full sync frees old data in the background.")
        .alias("slave-lazy-flush");
    group.kept("repl-diskless-sync", YES_NO, "yes", "Whether a full sync is sent without a file.");
    group.kept(
        "repl-diskless-sync-delay",
        NATURAL,
        "5",
        "The seconds that a full sync waits for more replicas.");
    group.kept(
        "repl-diskless-sync-max-replicas",
        NATURAL,
        "0",
        "The number of replicas that ends that wait.");
    group.kept(
        "repl-diskless-load",
        oneOf("disabled", "on-empty-db", "swapdb"),
        "disabled",
        "When a full sync is loaded without a file.");
    group.kept(
        "repl-disable-tcp-nodelay", YES_NO, "no", "Whether small writes to replicas are merged.");
  }

  private static Optional<HostAndPort> toPrimary(List<String> words) {
    if (words.isEmpty() || String.join(" ", words).equalsIgnoreCase("no one")) {
      return Optional.empty();
    }
    if (words.size() != 2) {
      throw new SettingException("it takes a host and a port, with a space between them");
    }
    return Optional.of(new HostAndPort(words.getFirst(), PORT.parse(words.getLast())));
  }

  private static List<String> toWords(Optional<HostAndPort> primary) {
    return primary.map(it -> List.of(it.host(), Integer.toString(it.port()))).orElse(List.of());
  }
}
