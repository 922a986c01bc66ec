package dev.larder.rivals;

import dev.larder.examples.Catalog;
import dev.larder.examples.Product;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

/// The shop as a Spring application writes it. `sync` gives every provider its best protection.
class AnnotatedProducts {
  static final String CACHE = "products";

  private final Catalog catalog;

  AnnotatedProducts(Catalog catalog) {
    this.catalog = catalog;
  }

  @Cacheable(cacheNames = CACHE, sync = true)
  public @Nullable Product find(long id) {
    return catalog.find(id).orElse(null);
  }

  @CacheEvict(cacheNames = CACHE, key = "#p0")
  public void rename(long id, String name) {
    catalog.rename(id, name);
  }
}
