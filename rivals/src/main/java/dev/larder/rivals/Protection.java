package dev.larder.rivals;

import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import dev.larder.examples.Catalog;
import dev.larder.examples.Outage;
import dev.larder.examples.Products;
import dev.larder.examples.ShieldedProducts;
import dev.larder.examples.Shop;
import dev.larder.examples.Troubles;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/// The scenarios that count what reaches the database, and what comes back wrong.
record Protection(int port, Report report, double scale) {
  private static final Target NONE = new Target.None();

  void stampede() {
    var one = play(Troubles.LIFETIME, shop -> Troubles.stampede(shop, 1));
    one.report(
        "Loads for 256 threads on a cold key", Unit.KEYS, atMost(1), Troubles.Stampede::queries);
    var many = play(Troubles.LIFETIME, shop -> Troubles.stampede(shop, 64));
    many.report(
        "Loads for 256 threads on 64 cold keys", Unit.KEYS, atMost(64), Troubles.Stampede::queries);
    many.report(
        "Time for those; 3,200 ms in turn",
        Unit.MILLISECONDS,
        NONE,
        result -> result.time().toMillis());
  }

  void expiry() {
    play(Troubles.SHORT_LIFETIME, Troubles::hotKeyExpires)
        .report(
            "Readers, of 16, who wait as a hot key expires",
            Unit.KEYS,
            atMost(1),
            Troubles.Expiry::waits);
    play(Troubles.LIFETIME, Troubles::massExpiry)
        .report(
            "Of 2,000 keys cached together, due in the worst second",
            Unit.PERCENT,
            atMost(5),
            due -> 100.0 * due / Catalog.PRODUCTS);
  }

  void race() {
    int rounds = scaled(1000);
    play(Troubles.LIFETIME, shop -> Troubles.slowLoadsRaceUpdates(shop, rounds))
        .report(
            "Rounds of %,d left stale by a slow load".formatted(rounds),
            Unit.KEYS,
            atMost(0),
            Long::doubleValue);
  }

  void absent() {
    int ids = scaled(1_000_000);
    play(Troubles.LIFETIME, shop -> Troubles.absentIds(shop, ids))
        .report(
            "Of %,d absent ids, reaching the database".formatted(ids),
            Unit.PERCENT,
            atMost(1.2),
            queries -> 100.0 * queries / ids);
  }

  void outage() {
    for (Outage outage : Outage.values()) {
      String kind = outage.name().toLowerCase(Locale.ROOT);
      var damage = play(Troubles.LIFETIME, outage::play);
      damage.report(
          "Reads wrong or late in a " + kind + " of 3 s",
          Unit.PERCENT,
          atMost(0),
          result -> 100.0 * result.badReads() / result.reads());
      damage.report(
          "Instances stale after that " + kind,
          Unit.KEYS,
          atMost(0),
          Outage.Damage::staleInstances);
    }
  }

  private record Results<T>(Report to, T larder, Map<String, T> rivals) {
    void report(String name, Unit unit, Target target, ToDoubleFunction<T> aspect) {
      var figures = new HashMap<String, Double>();
      rivals.forEach((rival, result) -> figures.put(rival, aspect.applyAsDouble(result)));
      to.add(new Figure(name, unit, target, aspect.applyAsDouble(larder), figures, ""));
    }
  }

  private <T> Results<T> play(Duration lifetime, Function<Shop, T> trouble) {
    Function<Products.Caching, T> playOn =
        caching -> {
          try (var shop = new Shop(port, caching, lifetime)) {
            return trouble.apply(shop);
          }
        };
    var rivals = new HashMap<String, T>();
    Rival.ALL.forEach(rival -> rivals.put(rival.name(), playOn.apply(rival.caching())));
    return new Results<>(report, playOn.apply(ShieldedProducts::new), rivals);
  }

  private int scaled(int count) {
    return (int) (count * scale);
  }

  private static Target atMost(double value) {
    return new Target.Absolute(value);
  }
}
