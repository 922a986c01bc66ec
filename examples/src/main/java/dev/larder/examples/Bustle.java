package dev.larder.examples;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A shop's traffic for the console to show. Each minute it is calm at first. Then a crawler asks
/// for products that do not exist, while the front page and a batch of prices near their end.
final class Bustle {
  private static final int PRODUCTS = 200_000;
  private static final int SESSIONS = 5000;
  private static final int PRICES = 4000;
  private static final int STEPS_PER_SECOND = 20;
  private static final int STEPS_PER_ROUND = 60 * STEPS_PER_SECOND;
  private static final int TROUBLE_STEP = 35 * STEPS_PER_SECOND;

  private final RandomGenerator random = new SplittableRandom(1);
  private final RespClient shop;
  private final RespClient crawler;

  private Bustle(RespClient shop, RespClient crawler) {
    this.shop = shop;
    this.crawler = crawler;
  }

  /// Goes on until the server closes.
  static void play(LarderServer server) {
    try (var shop = new RespClient(server.port());
        var crawler = new RespClient(server.port())) {
      shop.run("CONFIG SET maxmemory 16mb maxmemory-policy allkeys-lru");
      shop.run("CLIENT SETNAME storefront");
      crawler.run("CLIENT SETNAME crawler");
      var bustle = new Bustle(shop, crawler);
      long start = System.nanoTime();
      for (long steps = 0; !server.isClosing(); steps++) {
        bustle.take((int) (steps % STEPS_PER_ROUND));
        Crowd.pause(
            Duration.ofSeconds(steps).dividedBy(STEPS_PER_SECOND).minus(Crowd.since(start)));
      }
    }
  }

  private void take(int step) {
    if (step == 0 || step == TROUBLE_STEP) {
      shop.run("SET page:front " + "x".repeat(9000) + " EX " + (step == 0 ? 600 : 50));
    }
    if (step == TROUBLE_STEP) {
      send(shop, PRICES, i -> "SET price:" + i + " 9.99 EX 150");
    } else if (step > TROUBLE_STEP) {
      send(shop, 50, _ -> "GET price:" + random.nextInt(PRICES));
    }
    int crowd = (int) (600 + 120 * Math.sin(step * 6 * Math.PI / STEPS_PER_ROUND));
    browse(crowd);
    send(shop, crowd / 10, _ -> "GET page:front");
    send(
        shop,
        crowd / 30,
        _ -> "SET session:" + random.nextInt(SESSIONS) + " guest EX " + random.nextInt(5, 900));
    send(shop, 1, _ -> "ZINCRBY chart:bestsellers 1 product:" + popular(2000));
    if (step >= TROUBLE_STEP) {
      send(crawler, 500, _ -> "GET review:" + random.nextInt(1_000_000, 9_000_000));
    }
  }

  private void browse(int customers) {
    List<String> keys =
        Stream.generate(() -> "product:" + popular(PRODUCTS)).limit(customers).toList();
    List<Reply> replies = send(shop, customers, i -> "GET " + keys.get(i));
    List<String> missed =
        IntStream.range(0, customers)
            .filter(i -> replies.get(i).isNull())
            .mapToObj(keys::get)
            .toList();
    send(
        shop,
        missed.size(),
        i ->
            "SET "
                + missed.get(i)
                + " "
                + "x".repeat(random.nextInt(100, 700))
                + " EX "
                + random.nextInt(600, 43_200));
  }

  /// Each is about as likely as one over its rank.
  private int popular(int choices) {
    return (int) Math.pow(choices, random.nextDouble());
  }

  private static List<Reply> send(RespClient client, int count, IntFunction<String> request) {
    IntStream.range(0, count).forEach(i -> client.send(List.of(request.apply(i).split(" ", -1))));
    return Stream.generate(client::receive).limit(count).toList();
  }
}
