package dev.larder.cache.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.store.Background;
import dev.larder.cache.internal.store.Store;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.protocol.ProtocolVersion;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Routes each key to the session with its primary, and follows failovers and slot moves.
public final class RedisStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(RedisStore.class);

  private final RedisClient client = RedisClient.create();
  private final Map<RedisURI, Node> nodes = new ConcurrentHashMap<>();
  private final AtomicInteger failovers = new AtomicInteger();
  private final LinkSettings settings;
  private final Topology topology;
  private List<SlotRange> ranges = List.of();

  /// The node of each slot; or just one element, if one node has them all.
  private volatile @Nullable Node[] routes = new Node[1];

  private RedisStore(
      List<RedisURI> seeds, LinkSettings settings, Consumer<ClientOptions.Builder> customizer) {
    this.settings = settings;
    var options =
        ClientOptions.builder()
            .socketOptions(
                SocketOptions.builder().connectTimeout(settings.connectTimeout()).build());
    customizer.accept(options);
    client.setOptions(
        options
            .protocolVersion(ProtocolVersion.RESP3)
            .autoReconnect(false)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .timeoutOptions(TimeoutOptions.create())
            .build());
    topology = new Topology(client, seeds, settings);
  }

  /// Connects. A server that is down is an outage like any other, but one that refuses is an error.
  public static RedisStore open(
      List<RedisURI> seeds,
      LinkSettings settings,
      Consumer<ClientOptions.Builder> customizer,
      Background background) {
    var store = new RedisStore(seeds, settings, customizer);
    try {
      store.route(store.topology.discover());
      CompletableFuture.allOf(
              store.nodes.values().stream()
                  .map(node -> node.connect(Duration.ZERO))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (RedisException | CompletionException e) {
      if (Errors.isReply(e, "WRONGPASS", "NOAUTH", "NOPERM", "NOPROTO", "ERR")
          && !Errors.isReply(e, "ERR max number of clients")) {
        store.close();
        throw new IllegalStateException(
            "The cache server refused the connection: %s. Check the URL and its credentials; the user needs INFO, CLIENT TRACKING and the keys larder:*."
                .formatted(Errors.describe(e)),
            e);
      }
      LOG.warn("Starting without the cache server, and will keep trying: {}", Errors.describe(e));
    }
    background.every(LinkSettings.HEARTBEAT, () -> store.nodes.values().forEach(Node::tick));
    background.every(LinkSettings.HEARTBEAT, store::rediscover);
    return store;
  }

  @Override
  public Session shardOf(String key) {
    @Nullable Node[] current = routes;
    Node node = current[current.length == 1 ? 0 : SlotHash.getSlot(key.getBytes(UTF_8))];
    if (node == null) {
      throw new ServerUnavailableException("No cache server is known for " + key);
    }
    return node.session();
  }

  @Override
  public boolean isAvailable() {
    return !nodes.isEmpty() && nodes.values().stream().allMatch(Node::isUp);
  }

  @Override
  public int failovers() {
    return failovers.get();
  }

  /// Says why the server that holds a pinned key might evict it, if it might.
  public Optional<String> evictionRisk(String pinnedKey) {
    Session session = shardOf(pinnedKey);
    var memory =
        ServerInfo.parse(session.await(session.commands().info("memory").toCompletableFuture()));
    String policy = memory.field("maxmemory_policy");
    if (memory.field("maxmemory").equals("0") || !policy.startsWith("allkeys")) {
      return Optional.empty();
    }
    boolean pins =
        session.await(
            session
                .commands()
                .configGet("maxmemory-pinned")
                .toCompletableFuture()
                .handle(
                    (config, failure) -> failure == null && config.containsValue("larder:pin:*")));
    return pins ? Optional.empty() : Optional.of("maxmemory-policy is " + policy);
  }

  @Override
  public void close() {
    client.shutdown(Duration.ZERO, settings.connectTimeout());
    nodes.values().forEach(Node::close);
  }

  private synchronized void rediscover() {
    try {
      if (!isAvailable()) {
        topology.changeInformant();
      }
      route(topology.discover());
    } catch (RedisException e) {
      LOG.debug("Nobody could say where the primaries are; keeping the last answer", e);
    }
  }

  private void route(List<SlotRange> discovered) {
    if (discovered.equals(ranges)) {
      return;
    }
    ranges = discovered;
    @Nullable Node[] bySlot = new Node[SlotRange.SLOTS];
    var wanted = new HashSet<RedisURI>();
    for (SlotRange range : ranges) {
      wanted.add(range.primary());
      Node node = nodes.computeIfAbsent(range.primary(), uri -> new Node(client, uri, settings));
      Arrays.fill(bySlot, range.first(), range.last() + 1, node);
    }
    // Closed before the routes change, so that no local entry outlives the route that it came by.
    var deposed = nodes.keySet().stream().filter(uri -> !wanted.contains(uri)).toList();
    deposed.forEach(uri -> requireNonNull(nodes.remove(uri)).close());
    routes = wanted.size() == 1 ? Arrays.copyOf(bySlot, 1) : bySlot;
    if (!settings.trustsRestarts()) {
      failovers.addAndGet(deposed.size());
    }
  }
}
