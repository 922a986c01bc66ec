package dev.larder.rivals;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.alicp.jetcache.support.JavaValueDecoder;
import com.alicp.jetcache.support.JavaValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.QuickConfig;
import dev.larder.examples.Catalog;
import dev.larder.examples.Product;
import dev.larder.examples.Products;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/// The shop on JetCache: two tiers kept in step, one load per process, and absence cached.
final class JetCacheProducts implements Products {
  private final SimpleCacheManager manager = new SimpleCacheManager();
  private final Catalog catalog;
  private final RedisClient client;
  private final RedisCommands<String, String> server;

  /// Holds names, which its default encoding takes as they are.
  private final Cache<Long, String> names;

  @SuppressWarnings("unchecked") // JetCache takes its builders as an array of maps.
  JetCacheProducts(String url, Catalog catalog, Duration lifetime) {
    this.catalog = catalog;
    client = RedisClient.create(url);
    server = client.connect().sync();
    CacheBuilder local =
        CaffeineCacheBuilder.createCaffeineCacheBuilder()
            .limit(100_000)
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE);
    CacheBuilder remote =
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(client)
            .pubSubConnection(client.connectPubSub(new JetCacheCodec()))
            .asyncResultTimeoutInMillis(SpringProducts.TIMEOUT.toMillis())
            .broadcastChannel("products")
            .keyPrefix("jetcache:")
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
            .valueEncoder(JavaValueEncoder.INSTANCE)
            .valueDecoder(JavaValueDecoder.INSTANCE);
    manager.setCacheBuilderTemplate(
        new CacheBuilderTemplate(
            true,
            Map.of(CacheConsts.DEFAULT_AREA, local),
            Map.of(CacheConsts.DEFAULT_AREA, remote)));
    names =
        manager.getOrCreateCache(
            QuickConfig.newBuilder("products")
                .cacheType(CacheType.BOTH)
                .expire(lifetime)
                .syncLocal(true)
                .cacheNullValue(true)
                .penetrationProtect(true)
                .build());
  }

  @Override
  public Optional<Product> find(long id) {
    return Optional.ofNullable(
            names.computeIfAbsent(id, key -> catalog.find(key).map(Product::name).orElse(null)))
        .map(name -> new Product(id, name));
  }

  @Override
  public void rename(long id, String name) {
    catalog.rename(id, name);
    names.remove(id);
  }

  @Override
  public Optional<Duration> remainingLifetime(long id) {
    return SpringProducts.positive(server.pttl("jetcache:products" + id));
  }

  @Override
  public void close() {
    manager.close();
    client.shutdown();
  }
}
