package dev.larder.rivals;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.larder.bench.harness.Median;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import dev.larder.cache.Larder;
import dev.larder.examples.Catalog;
import dev.larder.examples.PlainProducts;
import dev.larder.examples.Product;
import dev.larder.examples.Troubles;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/// Times hits from one thread, over so many keys. The library and a peer take turns.
///
/// @param padding the characters added to each product's name
record Hits(int port, Report report, double scale, int keys, int padding) {
  static final String PEER = "Peer";

  private static final int ROUNDS = 15;
  private static final Duration LIFETIME = Troubles.LIFETIME;

  void run() {
    String url = "redis://127.0.0.1:" + port;
    try (var catalog = newCatalog();
        var larder = Larder.connect(url);
        var jetCache = Rival.JETCACHE.caching().open(url, catalog, LIFETIME);
        var starter = SpringProducts.onLarder(url, catalog, LIFETIME);
        var springData = Rival.SPRING_DATA.caching().open(url, catalog, LIFETIME);
        var plain = new PlainProducts(url, catalog, LIFETIME)) {
      var local =
          larder
              .cache("local", Long.class, Product.class)
              .timeToLive(LIFETIME)
              .build(catalog::find);
      var remote =
          larder
              .cache("remote", Long.class, Product.class)
              .timeToLive(LIFETIME)
              .localTierBytes(0)
              .build(catalog::find);
      var caffeine =
          Caffeine.newBuilder()
              .maximumSize(100_000)
              .expireAfterWrite(LIFETIME)
              .<Long, Optional<Product>>build(catalog::find);
      compare(
          "Local, beside Caffeine with a size and a lifetime",
          2,
          catalog,
          local::get,
          caffeine::get);
      compare("Local, beside JetCache", 0.5, catalog, local::get, jetCache::find);
      compare(
          "Through @Cacheable, beside Spring Data Redis",
          0.02,
          catalog,
          starter::find,
          springData::find);
      compare("Remote, beside GET and decode on Lettuce", 1.1, catalog, remote::get, plain::find);
    }
  }

  private Catalog newCatalog() {
    var catalog = new Catalog(keys);
    for (long id = 0; id < keys; id++) {
      catalog.rename(id, catalog.find(id).orElseThrow().name() + ".".repeat(padding));
    }
    return catalog;
  }

  private void compare(
      String name,
      double ratio,
      Catalog catalog,
      LongFunction<Optional<Product>> ours,
      LongFunction<Optional<Product>> theirs) {
    Duration round = Duration.ofMillis((long) (500 * scale));
    double[] ourTimes = new double[ROUNDS];
    double[] theirTimes = new double[ROUNDS];
    long queries = 0;
    for (int i = -ROUNDS; i < ROUNDS; i++) { // The first half warms up.
      if (i == 0) {
        queries = catalog.queries();
      }
      ourTimes[Math.max(0, i)] = nanosPerHit(ours, round);
      theirTimes[Math.max(0, i)] = nanosPerHit(theirs, round);
    }
    if (catalog.queries() != queries) {
      throw new IllegalStateException(name + ": some reads were misses");
    }
    report.add(
        new Figure(
            name,
            Unit.NANOSECONDS,
            new Target.Ratio(ratio),
            Median.of(Arrays.stream(ourTimes)),
            Map.of(PEER, Median.of(Arrays.stream(theirTimes))),
            ""));
  }

  private double nanosPerHit(LongFunction<Optional<Product>> find, Duration time) {
    long start = System.nanoTime();
    long hits = 0;
    do {
      readEveryKey(find);
      hits += keys;
    } while (System.nanoTime() - start < time.toNanos());
    return (double) (System.nanoTime() - start) / hits;
  }

  private void readEveryKey(LongFunction<Optional<Product>> find) {
    for (long id = 0; id < keys; id++) {
      if (find.apply(id).orElseThrow().id() != id) {
        throw new IllegalStateException("Got another product for " + id);
      }
    }
  }
}
