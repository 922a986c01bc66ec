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

import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;

/// Cluster mode, which Larder does not have.
final class ClusterGroup {
  private static final SettingType<String> HOST_NAME =
      TEXT.requiring(
          name -> name.matches("[A-Za-z0-9.-]*"),
          "Hostnames may only contain alphanumeric characters, hyphens or dots");

  private ClusterGroup() {}

  static void declare(Configuration configuration) {
    SettingGroup group = configuration.group("Cluster");
    group.unsupported("cluster-enabled", YES_NO, "no", "cluster mode").with(FIXED);
    group
        .kept(
            "cluster-config-file",
            PATH,
            "nodes.conf",
            "Where a node stores its view of the cluster.")
        .with(FIXED);
    group
        .kept("cluster-port", PORT, "0", "The port on which nodes talk to each other.")
        .with(FIXED);
    group.kept(
        "cluster-node-timeout",
        COUNT,
        "15000",
        "The milliseconds of silence that make a node suspect.");
    group
        .kept(
            "cluster-replica-validity-factor",
            NATURAL,
            "10",
            "How stale a replica may be and still take over.")
        .alias("cluster-slave-validity-factor");
    group
        .kept(
            "cluster-replica-no-failover",
            YES_NO,
            "no",
            "Whether a replica never takes over by itself.")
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
    group.kept(
        "cluster-link-sendbuf-limit", BYTES, "0", "What may wait to be sent to another node.");
    group.kept(
        "cluster-compatibility-sample-ratio",
        integer(0, 100),
        "0",
        "The percentage of commands checked for crossing slots.");
    group.kept(
        "cluster-preferred-endpoint-type",
        oneOf("ip", "hostname", "unknown-endpoint"),
        "ip",
        "How redirects name a node.");
    group.kept("cluster-announce-ip", TEXT, "", "The address that a node gives as its own.");
    group.kept(
        "cluster-announce-hostname", HOST_NAME, "", "The host name that a node gives as its own.");
    group.kept("cluster-announce-human-nodename", TEXT, "", "A node's name in logs.");
    group.kept("cluster-announce-port", PORT, "0", "The port that a node gives to clients.");
    group.kept(
        "cluster-announce-tls-port", PORT, "0", "The TLS port that a node gives to clients.");
    group.kept(
        "cluster-announce-bus-port", PORT, "0", "The port that a node gives to other nodes.");
  }
}
