package dev.larder.server.settings;

import static dev.larder.server.config.Setting.Trait.FIXED;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.NATURAL;
import static dev.larder.server.config.Types.PATH;
import static dev.larder.server.config.Types.PORT;
import static dev.larder.server.config.Types.TEXT;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.integer;
import static dev.larder.server.config.Types.oneOf;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// Cluster mode. The sentinels do what Redis's nodes agree on among themselves.
final class ClusterGroup {
  private static final SettingType<String> HOST_NAME =
      TEXT.requiring(
          name -> name.matches("[A-Za-z0-9.-]*"),
          "Hostnames may only contain alphanumeric characters, hyphens or dots");

  private ClusterGroup() {}

  static void declare(Configuration configuration, EngineSettings engine, ClusterSettings cluster) {
    SettingGroup group = configuration.group("Cluster");
    group
        .obeyed(
            "cluster-enabled",
            YES_NO,
            () -> engine.clustered,
            on -> engine.clustered = on,
            "Whether the server is a node of a cluster.")
        .with(FIXED);
    group
        .obeyed(
            "cluster-config-file",
            PATH,
            () -> cluster.fileName,
            value -> cluster.fileName = value,
            "Where a node stores its id and its slot map.")
        .with(FIXED);
    group
        .kept("cluster-port", PORT, "0", "The port on which nodes talk to each other.")
        .with(FIXED);
    group.obeyed(
        "cluster-node-timeout",
        COUNT,
        () -> cluster.timeoutMillis,
        value -> cluster.timeoutMillis = value,
        "The milliseconds that a node waits for another, in a move or with a message.");
    group
        .kept(
            "cluster-replica-validity-factor",
            NATURAL,
            "10",
            "How stale a replica may be and still take over.")
        .alias("cluster-slave-validity-factor");
    group
        .unsupported(
            "cluster-replica-no-failover",
            YES_NO,
            "no",
            "barring a replica from failover other than by replica-priority 0")
        .alias("cluster-slave-no-failover");
    group.kept(
        "cluster-migration-barrier",
        NATURAL,
        "1",
        "The replicas that a primary keeps when others lack one.");
    group.kept(
        "cluster-allow-replica-migration",
        YES_NO,
        "yes",
        "Whether replicas move to primaries that have none.");
    group.kept(
        "cluster-require-full-coverage",
        YES_NO,
        "yes",
        "Whether one unserved slot stops the cluster.");
    group.kept(
        "cluster-allow-reads-when-down", YES_NO, "no", "Whether a stopped cluster serves reads.");
    group.kept(
        "cluster-allow-pubsubshard-when-down",
        YES_NO,
        "yes",
        "Whether a stopped cluster serves shard channels.");
    group.obeyed(
        "cluster-link-sendbuf-limit",
        BYTES,
        () -> cluster.relayLimitBytes,
        value -> cluster.relayLimitBytes = value,
        "The published messages that may wait for another node; 0 for 32 MB.");
    group.kept(
        "cluster-compatibility-sample-ratio",
        integer(0, 100),
        "0",
        "The percentage of commands checked for crossing slots.");
    group.obeyed(
        "cluster-preferred-endpoint-type",
        oneOf("ip", "hostname", "unknown-endpoint"),
        () -> cluster.endpointType,
        value -> cluster.endpointType = value,
        "How redirects name a node.");
    group.obeyed(
        "cluster-announce-ip",
        TEXT,
        () -> cluster.announcedHost,
        value -> cluster.announcedHost = value,
        "The address that a node gives as its own.");
    group.obeyed(
        "cluster-announce-hostname",
        HOST_NAME,
        () -> cluster.announcedHostname,
        value -> cluster.announcedHostname = value,
        "The host name that a node gives as its own.");
    group.kept("cluster-announce-human-nodename", TEXT, "", "A node's name in logs.");
    group.obeyed(
        "cluster-announce-port",
        PORT,
        () -> cluster.announcedPort,
        value -> cluster.announcedPort = value,
        "The port that a node gives to clients.");
    group.obeyed(
        "cluster-announce-tls-port",
        PORT,
        () -> cluster.announcedTlsPort,
        value -> cluster.announcedTlsPort = value,
        "The TLS port that a node gives to clients.");
    group.kept(
        "cluster-announce-bus-port", PORT, "0", "The port that a node gives to other nodes.");
  }
}
