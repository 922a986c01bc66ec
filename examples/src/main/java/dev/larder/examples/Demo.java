package dev.larder.examples;

import dev.larder.server.LarderServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "larder demo",
    sortOptions = false,
    description =
        "Plays each trouble of a cache on a small shop, with plain cache-aside and then with"
            + " Larder's library.")
public final class Demo implements Callable<Integer> {
  private static final String ROW = "%-68s %8s %8s%n";

  @Option(
      names = "--serve",
      paramLabel = "PORT",
      description = "Serves the shop over HTTP instead; 0 picks a port.")
  private @Nullable Integer httpPort;

  @Option(
      names = "--lifetime",
      paramLabel = "SECONDS",
      description = "How long the served shop caches a product (60).")
  private int lifetimeSeconds = 60;

  @Option(
      names = "--watch",
      description = "Plays traffic for the console to show instead, until it is stopped.")
  private boolean watching;

  @Option(
      names = "--console-port",
      paramLabel = "PORT",
      description = "The console's port (any free one).")
  private int consolePort;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  public static void main(String[] args) {
    // Lettuce would warn of the server's two native transports, and log each step of an outage.
    System.setProperty("io.lettuce.core.iouring", "false");
    LogManager.getLogManager().reset();
    System.exit(new CommandLine(new Demo()).execute(args));
  }

  static LarderServer startServer() {
    return serverBuilder().start();
  }

  private static LarderServer.Builder serverBuilder() {
    return LarderServer.builder()
        .port(0)
        .set("bind", "127.0.0.1")
        .set("save", "")
        .set("loglevel", "warning");
  }

  @Override
  public Integer call() {
    try (var server = serverBuilder().consolePort(consolePort).start()) {
      if (httpPort != null) {
        serve(server, httpPort);
      } else if (watching) {
        announceConsole(server);
        Bustle.play(server);
      } else {
        announceConsole(server);
        playAll(server.port());
        System.out.printf(
            "%nThe console has closed. To keep it open, with traffic: larder demo --watch%n");
      }
      return 0;
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      System.err.println("larder demo: " + e.getMessage());
      return 1;
    }
  }

  private void serve(LarderServer server, int port) throws IOException {
    try (var shop =
            new Shop(server.port(), ShieldedProducts::new, Duration.ofSeconds(lifetimeSeconds));
        var front = new Storefront(shop.instance(0), port)) {
      System.out.println("The shop is open at " + front.url() + "/products/1");
      announceConsole(server);
      server.awaitClose();
    }
  }

  private static void announceConsole(LarderServer server) {
    System.out.printf(
        "The console is at http://localhost:%d/, for the server on port %d.%n%n",
        server.consolePort(), server.port());
  }

  private static void playAll(int port) {
    System.out.printf(
        "Four instances of a shop share H2 and an embedded Larder server. Less is better.%n%n");
    System.out.printf(ROW, "", "Plain", "Library");
    compare(
        port,
        "Queries when 256 customers want one uncached product",
        Troubles.LIFETIME,
        shop -> Troubles.stampede(shop, 1).queries());
    compare(
        port,
        "Queries when a product expires under 16 readers",
        Troubles.SHORT_LIFETIME,
        shop -> Troubles.hotKeyExpires(shop).queries());
    compare(
        port,
        "Queries for 20,000 ids that do not exist",
        Troubles.LIFETIME,
        shop -> Troubles.absentIds(shop, 20_000));
    compare(
        port,
        "Reloads due in the worst second, of 2,000 products cached together",
        Troubles.LIFETIME,
        Troubles::massExpiry);
    compare(
        port,
        "Products left stale, of 100 renamed during a slow query",
        Troubles.LIFETIME,
        shop -> Troubles.slowLoadsRaceUpdates(shop, 100));
    var outages = both(port, Troubles.LIFETIME, Outage.REFUSAL::play);
    print("Queries while the cache server is down for 3 s", outages, Outage.Damage::queries);
    print("Instances left stale by a rename in that time", outages, Outage.Damage::staleInstances);
  }

  private static void compare(
      int port, String title, Duration lifetime, Function<Shop, Long> trouble) {
    print(title, both(port, lifetime, trouble), Long::longValue);
  }

  private static <T> List<T> both(int port, Duration lifetime, Function<Shop, T> trouble) {
    return Stream.<Products.Caching>of(PlainProducts::new, ShieldedProducts::new)
        .map(
            caching -> {
              try (var shop = new Shop(port, caching, lifetime)) {
                return trouble.apply(shop);
              }
            })
        .toList();
  }

  private static <T> void print(String title, List<T> results, ToLongFunction<T> figure) {
    System.out.printf(
        ROW, title, figure.applyAsLong(results.getFirst()), figure.applyAsLong(results.getLast()));
  }
}
