package dev.larder.sentinel.raft;

import dev.larder.server.config.SettingException;
import dev.larder.server.security.Credentials;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.client.RaftClientConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.rpc.SupportedRpcType;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/// Where and how one member takes part. Whoever reaches its Raft port can rewrite the ledger, so
/// without mutual TLS that port, and every other member's, must be on loopback.
///
/// @param founders the members of a group that has yet to form
public record Seat(
    Peer self, InetAddress listenOn, List<Peer> founders, Path folder, Optional<Credentials> tls) {
  private static final int ENTRIES_PER_SNAPSHOT = 256;
  private static final SizeInBytes SEGMENT = SizeInBytes.valueOf("1MB");
  private static final int THREADS = 2;

  /// Throws a [SettingException] if a port would be open to strangers.
  public Seat {
    if (tls.isEmpty() && !listenOn.isLoopbackAddress()) {
      throw needsTls(listenOn.getHostAddress());
    }
    founders.forEach(peer -> requireSafe(peer, tls));
  }

  /// @throws SettingException if the way to it would be open to strangers
  void requireSafe(Peer peer) {
    requireSafe(peer, tls);
  }

  private static void requireSafe(Peer peer, Optional<Credentials> tls) {
    try {
      if (tls.isEmpty() && !InetAddress.getByName(peer.address().host()).isLoopbackAddress()) {
        throw needsTls(peer.address().host());
      }
    } catch (UnknownHostException e) {
      throw needsTls(peer.address().host());
    }
  }

  private static SettingException needsTls(String host) {
    return new SettingException(
        host
            + " is not a loopback address, so the sentinels need mutual TLS for Raft. Set"
            + " tls-cert-file, tls-key-file and tls-ca-cert-file");
  }

  RaftProperties properties() {
    var properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, SupportedRpcType.GRPC);
    GrpcConfigKeys.Server.setHost(properties, listenOn.getHostAddress());
    GrpcConfigKeys.Server.setPort(properties, self.raftPort());
    GrpcConfigKeys.Server.setHeartbeatChannel(properties, false);
    GrpcConfigKeys.Server.setAsyncRequestThreadPoolSize(properties, THREADS);
    RaftClientConfigKeys.Rpc.setRequestTimeout(properties, millis(3000));

    Rpc.setTimeoutMin(properties, millis(400));
    Rpc.setTimeoutMax(properties, millis(700));
    Log.Appender.setRetryPolicy(properties, "1ms,5, 200ms," + Integer.MAX_VALUE / 2);
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, millis(1000));
    // So that a group of one can grow.
    RaftServerConfigKeys.LeaderElection.setMemberMajorityAdd(properties, true);
    // By default a member that was frozen for a minute shuts down.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(10_000, TimeUnit.DAYS));

    RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toFile()));
    Log.setSegmentSizeMax(properties, SEGMENT);
    Log.setPreallocatedSize(properties, SEGMENT);
    Log.Appender.setBufferByteLimit(properties, SEGMENT);
    Log.setWriteBufferSize(properties, SizeInBytes.valueOf(2 * SEGMENT.getSize()));
    Log.setPurgeUptoSnapshotIndex(properties, true);
    Log.setPurgeGap(properties, ENTRIES_PER_SNAPSHOT);
    Snapshot.setAutoTriggerEnabled(properties, true);
    Snapshot.setAutoTriggerThreshold(properties, ENTRIES_PER_SNAPSHOT);
    Snapshot.setRetentionFileNum(properties, 2);
    return properties;
  }

  Parameters parameters() {
    var parameters = new Parameters();
    tls.ifPresent(
        it ->
            GrpcConfigKeys.TLS.setConf(parameters, new GrpcTlsConfig(it.keys(), it.trust(), true)));
    return parameters;
  }

  private static TimeDuration millis(long millis) {
    return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
  }
}
