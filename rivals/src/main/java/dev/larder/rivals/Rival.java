package dev.larder.rivals;

import dev.larder.examples.Products;
import java.util.List;

/// A way of caching, by the name that the report gives it.
record Rival(String name, Products.Caching caching) {
  static final Rival SPRING_DATA =
      new Rival(
          "Spring Data Redis",
          (url, catalog, lifetime) -> SpringProducts.onSpringData(url, catalog, lifetime, false));
  static final Rival JETCACHE = new Rival("JetCache", JetCacheProducts::new);

  static final List<Rival> ALL =
      List.of(
          SPRING_DATA,
          new Rival(
              "with locks",
              (url, catalog, lifetime) ->
                  SpringProducts.onSpringData(url, catalog, lifetime, true)),
          new Rival("Redisson", SpringProducts::onRedisson),
          JETCACHE);
}
