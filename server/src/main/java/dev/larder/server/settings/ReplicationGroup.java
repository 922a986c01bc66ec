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

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.util.List;

/// Replication, in which Larder takes no part.
final class ReplicationGroup {
  private static final SettingType<String> PRIMARY =
      WORDS.map(words -> String.join(" ", words).replaceFirst("(?i)^no one$", ""), List::of);

  private ReplicationGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Replication");
    group.unsupported("replicaof", PRIMARY, "", "replication").alias("slaveof").with(FIXED);
    group
        .unsupported("min-replicas-to-write", NATURAL, "0", "writes that need replicas")
        .alias("min-slaves-to-write");
    group
        .kept(
            "min-replicas-max-lag",
            NATURAL,
            "10",
            "The seconds of lag past which a replica does not count.")
        .alias("min-slaves-max-lag");
    group
        .kept("masterauth", TEXT, "", "The password that a replica gives its primary.")
        .with(SECRET);
    group.kept("masteruser", TEXT, "", "The user as whom a replica logs in.").with(SECRET);
    group.kept("bind-source-addr", TEXT, "", "The address that outgoing connections come from.");
    group
        .kept("replica-serve-stale-data", YES_NO, "yes", "Whether a replica answers while cut off.")
        .alias("slave-serve-stale-data");
    group
        .kept("replica-read-only", YES_NO, "yes", "Whether a replica refuses writes.")
        .alias("slave-read-only");
    group
        .kept("replica-priority", NATURAL, "100", "A replica's rank for promotion.")
        .alias("slave-priority");
    group.kept("replica-announced", YES_NO, "yes", "Whether sentinels tell clients of a replica.");
    group
        .kept("replica-announce-ip", TEXT, "", "The address that a replica gives as its own.")
        .alias("slave-announce-ip");
    group
        .kept("replica-announce-port", PORT, "0", "The port that a replica gives as its own.")
        .alias("slave-announce-port");
    group
        .kept(
            "replica-ignore-maxmemory",
            YES_NO,
            "yes",
            "Whether a replica leaves eviction to its primary.")
        .alias("slave-ignore-maxmemory");
    group.kept(
        "replica-ignore-disk-write-errors",
        YES_NO,
        "no",
        "Whether a replica goes on when its disk fails.");
    group
        .kept(
            "replica-lazy-flush",
            YES_NO,
            "no",
            "Whether a full sync frees old data in the background.")
        .alias("slave-lazy-flush");
    group.kept(
        "replica-full-sync-buffer-limit",
        BYTES,
        "0",
        "The writes that a replica holds during a full sync.");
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
    group
        .kept("repl-ping-replica-period", POSITIVE, "10", "The seconds between a primary's pings.")
        .alias("repl-ping-slave-period");
    group.kept(
        "repl-timeout", POSITIVE, "60", "The seconds of silence that break a replication link.");
    group.kept(
        "repl-disable-tcp-nodelay", YES_NO, "no", "Whether small writes to replicas are merged.");
    group.kept(
        "repl-backlog-size",
        bytes(1),
        "1mb",
        "The recent writes kept for replicas that reconnect.");
    group.kept(
        "repl-backlog-ttl", COUNT, "3600", "The seconds that those outlive the last replica.");
    group.kept(
        "propagation-error-behavior",
        oneOf("ignore", "panic", "panic-on-replicas"),
        "ignore",
        "What a replayed command's error does.");
    group.kept(
        "shutdown-timeout", NATURAL, "10", "The seconds that a shutdown waits for replicas.");
  }
}
