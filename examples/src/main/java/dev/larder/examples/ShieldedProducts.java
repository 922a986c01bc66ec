package dev.larder.examples;

import dev.larder.cache.Cache;
import dev.larder.cache.Larder;
import java.time.Duration;
import java.util.Optional;

/// The shop with the library. Only the guard against absent ids has to be asked for.
public final class ShieldedProducts implements Products {
  private final Catalog catalog;
  private final Larder larder;
  private final Cache<Long, Product> products;

  public ShieldedProducts(String serverUrl, Catalog catalog, Duration lifetime) {
    this.catalog = catalog;
    larder = Larder.connect(serverUrl);
    products =
        larder
            .cache("products", Long.class, Product.class)
            .timeToLive(lifetime)
            .bloomGuard(Catalog.PRODUCTS, 0.01, () -> catalog.ids().stream())
            .build(catalog::find);
    products.rebuildGuard(); // It would build itself, but let every id through until then.
  }

  @Override
  public Optional<Product> find(long id) {
    return products.get(id);
  }

  @Override
  public void rename(long id, String name) {
    products.update(id, () -> catalog.rename(id, name));
  }

  @Override
  public Optional<Duration> remainingLifetime(long id) {
    return products.remainingLifetime(id);
  }

  @Override
  public void close() {
    larder.close();
  }
}
