package dev.larder.cache.spring;

import dev.larder.cache.Cache;
import dev.larder.cache.CacheBuilder;
import dev.larder.cache.Larder;
import dev.larder.cache.WriteBehind;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;

/// What an example in `docs/library.md` takes for granted.
public abstract class GuideExample {
  public record Product(long id, String name) {}

  public static final class Repository {
    private final Map<Long, Product> rows = new ConcurrentHashMap<>();

    public Optional<Product> findById(long id) {
      return Optional.ofNullable(rows.get(id));
    }

    public Map<Long, Product> findAllById(Set<Long> ids) {
      return ids.stream()
          .flatMap(id -> findById(id).stream())
          .collect(Collectors.toMap(Product::id, Function.identity()));
    }

    public List<Long> bestsellerIds() {
      return List.of(1L, 42L);
    }

    public Stream<Long> streamAllIds() {
      return rows.keySet().stream();
    }

    public Product save(Product product) {
      rows.put(product.id(), product);
      return product;
    }

    public void save(Connection connection, Product product) {
      save(product);
    }

    public void deleteById(long id) {
      rows.remove(id);
    }

    public void applyInOneTransaction(List<WriteBehind.Write<Long, Product>> batch) {}

    public void writeReport(long fencingToken) {}

    public void cancelReport() {}
  }

  protected final Repository repository = new Repository();
  protected final Product changed = new Product(42, "Green tea");
  protected Larder larder;
  protected CacheBuilder<Long, Product> builder;
  protected Cache<Long, Product> products;
  protected DataSource dataSource;

  private final List<Larder> clients = new ArrayList<>();
  private String serverUrl;

  protected abstract void run() throws Exception;

  /// Stands for `Larder.connect`, and leads to the test's server whatever the example names.
  protected final Larder connect(String url) {
    Larder client = Larder.builder().timeout(Duration.ofSeconds(40)).connect(serverUrl);
    clients.add(client);
    return client;
  }

  final void runOn(String serverUrl, DataSource dataSource) throws Exception {
    this.serverUrl = serverUrl;
    this.dataSource = dataSource;
    repository.save(new Product(42, "Tea"));
    try {
      larder = connect(serverUrl);
      builder = cache("more-products");
      products = cache("products").build(repository::findById);
      run();
    } finally {
      clients.forEach(Larder::close);
    }
  }

  private CacheBuilder<Long, Product> cache(String name) {
    return larder.cache(name, Long.class, Product.class).timeToLive(Duration.ofMinutes(10));
  }
}
