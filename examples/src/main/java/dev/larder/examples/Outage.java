package dev.larder.examples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/// The cache server fails for three seconds and keeps its data. Meanwhile a product is renamed.
public enum Outage {
  /// It drops its connections, and turns new ones away.
  REFUSAL,
  /// It takes requests, and answers none.
  HANG;

  private static final Duration LENGTH = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration RECOVERY = Duration.ofSeconds(3);
  private static final Duration READ_PERIOD = Duration.ofMillis(25);

  /// What an outage did.
  ///
  /// @param badReads those that failed, took over a second, or were stale after the first second
  /// @param staleInstances those that have the old name once the server has been back for a while
  public record Damage(long reads, long badReads, long queries, long staleInstances) {}

  public Damage play(Shop shop) {
    IntStream.range(0, 2 * Shop.INSTANCES).forEach(i -> shop.instance(i).find(0));
    long before = shop.catalog().queries();
    begin(shop);
    long start = System.nanoTime();
    var rename =
        Crowd.start(
            () -> {
              shop.instance(0).rename(0, "Renamed");
              return true;
            });
    var reads = new ArrayList<CompletableFuture<Boolean>>();
    while (Crowd.since(start).compareTo(LENGTH) < 0) {
      Products instance = shop.instance(reads.size());
      boolean mayBeOld = Crowd.since(start).compareTo(PATIENCE) < 0;
      reads.add(Crowd.start(() -> readsWell(instance, mayBeOld)).exceptionally(_ -> false));
      Crowd.pause(READ_PERIOD);
    }
    shop.command("CONFIG", "SET", "maxclients", "1000");
    long badReads = reads.stream().filter(read -> !read.join()).count();
    long queries = shop.catalog().queries() - before;
    rename.exceptionally(_ -> false).join();
    Crowd.pause(RECOVERY);
    return new Damage(reads.size(), badReads, queries, Troubles.staleInstances(shop, 0));
  }

  private void begin(Shop shop) {
    switch (this) {
      case REFUSAL -> {
        shop.command("CONFIG", "SET", "maxclients", "1");
        shop.command("CLIENT", "KILL", "TYPE", "normal");
        shop.command("CLIENT", "KILL", "TYPE", "pubsub");
      }
      case HANG -> shop.command("CLIENT", "PAUSE", String.valueOf(LENGTH.toMillis()), "ALL");
    }
  }

  private static boolean readsWell(Products instance, boolean mayBeOld) {
    long asked = System.nanoTime();
    return (Troubles.isRenamed(instance, 0) || mayBeOld)
        && Crowd.since(asked).compareTo(PATIENCE) <= 0;
  }
}
