package dev.larder.cache.internal.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the primaries, by asking a sentinel or any node of a cluster. Used by one thread at a
/// time.
final class Topology {
  private final RedisClient client;
  private final LinkSettings settings;
  private final RedisURI seed;
  private final List<RedisURI> informants = new ArrayList<>();
  private @Nullable StatefulRedisConnection<String, String> connection;
  private boolean standalone;

  Topology(RedisClient client, List<RedisURI> seeds, LinkSettings settings) {
    this.client = client;
    this.settings = settings;
    seed = seeds.get(0);
    (usesSentinel() ? seed.getSentinels() : seeds).forEach(uri -> informants.add(withTimeout(uri)));
  }

  /// Tries each informant in turn, and throws the last failure if none answers.
  List<SlotRange> discover() {
    for (int untried = informants.size(); !standalone; untried--) {
      try {
        if (connection == null) {
          connection = client.connect(informants.get(0));
          connection.setTimeout(settings.timeout());
        }
        return usesSentinel() ? askSentinel(connection.sync()) : askServer(connection.sync());
      } catch (RedisException e) {
        changeInformant();
        if (untried <= 1) {
          throw e;
        }
      }
    }
    return SlotRange.allAt(informants.get(0));
  }

  /// Moves on from an informant that may be cut off from the rest.
  void changeInformant() {
    disconnect();
    if (!standalone) {
      Collections.rotate(informants, -1);
    }
  }

  private List<SlotRange> askSentinel(RedisCommands<String, String> sentinel) {
    var arguments =
        new CommandArgs<>(StringCodec.UTF8)
            .add("get-master-addr-by-name")
            .addValue(seed.getSentinelMasterId());
    List<String> address =
        sentinel.dispatch(CommandType.SENTINEL, new ValueListOutput<>(StringCodec.UTF8), arguments);
    if (address.size() != 2) {
      throw new RedisCommandExecutionException(
          "ERR the sentinel watches no primary named " + seed.getSentinelMasterId());
    }
    return SlotRange.allAt(at(address.get(0), Integer.parseInt(address.get(1))));
  }

  private List<SlotRange> askServer(RedisCommands<String, String> server) {
    if (!ServerInfo.parse(server.info("cluster")).isCluster()) {
      standalone = true;
      disconnect();
      return SlotRange.allAt(informants.get(0));
    }
    List<SlotRange> ranges =
        server.clusterSlots().stream().map(row -> parseRange((List<?>) row)).toList();
    ranges.stream()
        .map(SlotRange::primary)
        .distinct()
        .filter(uri -> !informants.contains(uri))
        .forEach(informants::add);
    return ranges;
  }

  private SlotRange parseRange(List<?> row) {
    List<?> primary = (List<?>) row.get(2);
    // A node that does not know its own address leaves it out.
    String host =
        primary.get(0) instanceof String named && !named.isEmpty()
            ? named
            : informants.get(0).getHost();
    return new SlotRange(intAt(row, 0), intAt(row, 1), at(host, intAt(primary, 1)));
  }

  private RedisURI at(String host, int port) {
    var uri =
        RedisURI.Builder.redis(host, port)
            .withSsl(seed)
            .withAuthentication(seed)
            .withDatabase(seed.getDatabase());
    if (seed.getClientName() != null) {
      uri.withClientName(seed.getClientName());
    }
    return withTimeout(uri.build());
  }

  private RedisURI withTimeout(RedisURI uri) {
    return RedisURI.builder(uri).withTimeout(settings.connectTimeout()).build();
  }

  private boolean usesSentinel() {
    return !seed.getSentinels().isEmpty();
  }

  private void disconnect() {
    if (connection != null) {
      Session.hangUp(connection);
      connection = null;
    }
  }

  private static int intAt(List<?> list, int index) {
    return ((Number) list.get(index)).intValue();
  }
}
