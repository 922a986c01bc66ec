package dev.larder.examples;

import dev.larder.cache.codec.Codec;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/// Cache-aside as it is usually written: `GET`, load, `SET`, and `DEL` after a change. When the
/// server fails, it carries on without it.
public final class PlainProducts implements Products {
  private static final Duration TIMEOUT = Duration.ofMillis(500);

  private final Codec<Product> json = Codec.json(Product.class);
  private final Catalog catalog;
  private final Duration lifetime;
  private final RedisClient client;
  private final RedisCommands<String, byte[]> server;

  public PlainProducts(String serverUrl, Catalog catalog, Duration lifetime) {
    this.catalog = catalog;
    this.lifetime = lifetime;
    client = RedisClient.create(RedisURI.create(serverUrl));
    var connection = client.connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE));
    connection.setTimeout(TIMEOUT);
    server = connection.sync();
  }

  @Override
  public Optional<Product> find(long id) {
    Optional<byte[]> cached = attempt(() -> server.get(key(id)));
    if (cached.isPresent()) {
      return cached.map(json::decode);
    }
    Optional<Product> found = catalog.find(id);
    found.ifPresent(
        product ->
            attempt(() -> server.set(key(id), json.encode(product), SetArgs.Builder.px(lifetime))));
    return found;
  }

  @Override
  public void rename(long id, String name) {
    catalog.rename(id, name);
    attempt(() -> server.del(key(id)));
  }

  @Override
  public Optional<Duration> remainingLifetime(long id) {
    return attempt(() -> server.pttl(key(id))).filter(millis -> millis > 0).map(Duration::ofMillis);
  }

  @Override
  public void close() {
    client.shutdown(Duration.ZERO, TIMEOUT.multipliedBy(10));
  }

  private static String key(long id) {
    return "product:" + id;
  }

  private static <T> Optional<T> attempt(Supplier<T> request) {
    try {
      return Optional.ofNullable(request.get());
    } catch (RedisException e) {
      return Optional.empty();
    }
  }
}
