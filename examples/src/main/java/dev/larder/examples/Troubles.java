package dev.larder.examples;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// What goes wrong with caches. Each is played on a new [Shop], and reports what it measured.
public final class Troubles {
  public static final Duration LIFETIME = Duration.ofMinutes(10);

  /// The lifetime for [#hotKeyExpires], which has to sit it out.
  public static final Duration SHORT_LIFETIME = Duration.ofSeconds(2);

  private static final Duration SLOW_QUERY = Duration.ofMillis(50);
  private static final int CUSTOMERS = 256;
  private static final int READERS = 16;

  /// Ample time for word of a change to reach every instance.
  private static final Duration SETTLING = Duration.ofMillis(300);

  public record Stampede(long queries, Duration time) {}

  /// What an expiry cost.
  ///
  /// @param waits the reads that took most of a query's time, or longer
  public record Expiry(long queries, long waits) {}

  private Troubles() {}

  /// 256 customers ask at one moment for products that are not cached.
  public static Stampede stampede(Shop shop, int products) {
    // An application that has been running has its connections open and its code compiled.
    Crowd.rush(
        READERS,
        reader ->
            LongStream.range(0, 50)
                .forEach(i -> shop.instance(reader).find(products + reader * 50L + i)));
    long before = shop.catalog().queries();
    shop.catalog().afterEachRead(() -> Crowd.pause(SLOW_QUERY));
    Duration time =
        Crowd.rush(
            CUSTOMERS,
            customer -> shop.instance(customer).find(customer / Shop.INSTANCES % products));
    return new Stampede(shop.catalog().queries() - before, time);
  }

  /// Sixteen customers keep reading one product, through the end of its [#SHORT_LIFETIME].
  public static Expiry hotKeyExpires(Shop shop) {
    shop.catalog().afterEachRead(() -> Crowd.pause(SLOW_QUERY));
    IntStream.range(0, Shop.INSTANCES).forEach(i -> shop.instance(i).find(0));
    long before = shop.catalog().queries();
    long start = System.nanoTime();
    var waits = new AtomicLong();
    Crowd.rush(
        READERS,
        reader -> {
          while (Crowd.since(start).compareTo(SHORT_LIFETIME.plusMillis(500)) < 0) {
            long asked = System.nanoTime();
            shop.instance(reader).find(0);
            if (Crowd.since(asked).toMillis() >= SLOW_QUERY.toMillis() * 0.8) {
              waits.incrementAndGet();
            }
            Crowd.pause(Duration.ofMillis(5));
          }
        });
    return new Expiry(shop.catalog().queries() - before, waits.get());
  }

  /// Asks once for each of so many ids that do not exist, and returns the queries that this took.
  public static long absentIds(Shop shop, int count) {
    Crowd.rush(
        READERS,
        reader -> {
          for (long i = reader; i < count; i += READERS) {
            shop.instance(reader).find(Catalog.PRODUCTS + i);
          }
        });
    long queries = shop.catalog().queries();
    if (LongStream.range(0, Catalog.PRODUCTS)
        .anyMatch(id -> shop.instance(id).find(id).isEmpty())) {
      throw new IllegalStateException("A product that exists was refused");
    }
    return queries;
  }

  /// Caches every product at once, and returns how many are due to expire in the worst second.
  public static long massExpiry(Shop shop) {
    Crowd.rush(
        READERS,
        reader -> {
          for (long id = reader; id < Catalog.PRODUCTS; id += READERS) {
            shop.instance(reader).find(id);
          }
        });
    long start = System.nanoTime();
    long[] deadlines =
        LongStream.range(0, Catalog.PRODUCTS)
            .map(
                id ->
                    shop.instance(id)
                        .remainingLifetime(id)
                        .orElseThrow()
                        .plus(Crowd.since(start))
                        .toMillis())
            .toArray();
    return LongStream.of(deadlines)
        .map(
            first ->
                LongStream.of(deadlines)
                    .filter(other -> other >= first && other < first + 1000)
                    .count())
        .max()
        .orElseThrow();
  }

  /// Renames each of so many products while a query that has read it is still on its way back.
  /// Returns how many some instance goes on serving under the old name.
  public static long slowLoadsRaceUpdates(Shop shop, int rounds) {
    for (int round = 0; round < rounds; round++) {
      long id = round;
      var renamed = new CompletableFuture<Boolean>();
      shop.catalog()
          .afterEachRead(
              () -> {
                var rename =
                    Crowd.start(
                        () -> {
                          shop.instance(id + 1).rename(id, "Renamed");
                          return renamed.complete(true);
                        });
                // Some caches make the writer wait for the load, so the load cannot insist on the
                // writer.
                rename.copy().completeOnTimeout(false, SLOW_QUERY.toMillis(), MILLISECONDS).join();
              });
      shop.instance(id).find(id);
      renamed.orTimeout(1, MINUTES).join();
    }
    shop.catalog().afterEachRead(() -> {});
    Crowd.pause(SETTLING);
    return LongStream.range(0, rounds).filter(id -> staleInstances(shop, id) > 0).count();
  }

  /// How many instances do not know that a product is now called `Renamed`.
  static long staleInstances(Shop shop, long id) {
    return IntStream.range(0, Shop.INSTANCES).filter(i -> !isRenamed(shop.instance(i), id)).count();
  }

  static boolean isRenamed(Products instance, long id) {
    return instance.find(id).orElseThrow().name().equals("Renamed");
  }
}
