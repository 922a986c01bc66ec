package dev.larder.sentinel.cluster;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.Report;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Brings one node each map, and fetches its reports, on a thread of its own.
final class Envoy {
  private static final long HURRIED_MILLIS = 4;

  /// What it is to do for now.
  ///
  /// @param text the map, spelled once for all nodes
  /// @param hurried whether the node is at one end of a move
  /// @param last whether the node has left the cluster, and only has to be told
  record Errand(Shard shard, long epoch, String text, boolean hurried, boolean last) {}

  private final Address address;
  private final Dialler dialler;
  private final Runnable onNews;
  private final System.Logger log;
  private final Semaphore bell = new Semaphore(0);
  private volatile Errand errand;
  private volatile Optional<Planner.News> news = Optional.empty();
  private long heardAtNanos = System.nanoTime();
  private String refusal = "";

  Envoy(Address address, Errand first, Dialler dialler, Runnable onNews, System.Logger log) {
    this.address = address;
    this.errand = first;
    this.dialler = dialler;
    this.onNews = onNews;
    this.log = log;
  }

  Optional<Planner.News> news() {
    return news;
  }

  void assign(Errand next) {
    if (!next.equals(errand)) {
      errand = next;
      bell.release();
    }
  }

  void retire(long epoch, String text) {
    assign(new Errand(errand.shard, epoch, text, false, true));
  }

  /// Returns once it is retired, or its virtual thread is interrupted.
  void run() {
    try {
      while (!visit()) {
        rest();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /// Lasts as long as a connection does, and tells whether it is retired.
  private boolean visit() throws InterruptedException {
    try (NodeLink link = dialler.dial(errand.shard, address)) {
      for (long delivered = 0; ; rest()) {
        Errand now = errand;
        if (now.epoch != delivered) {
          link.call("CLUSTER", "SETMAP", now.text);
          delivered = now.epoch;
        }
        if (now.last) {
          return true;
        }
        Report report = Dialler.report(link);
        heardAtNanos = System.nanoTime();
        refusal = "";
        hear(new Planner.News(Optional.of(report), false));
      }
    } catch (IOException e) {
      if (e instanceof NodeLink.RefusedException && !refusal.equals(e.getMessage())) {
        refusal = String.valueOf(e.getMessage());
        log.log(Level.WARNING, address + " refuses the slot map: " + refusal);
      }
      long silentMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - heardAtNanos);
      hear(
          new Planner.News(
              Optional.empty(), silentMillis > errand.shard.options().downAfterMillis()));
      return errand.last;
    }
  }

  private void hear(Planner.News latest) {
    Optional<List<Object>> before = news.map(Envoy::gist);
    news = Optional.of(latest);
    if (!before.equals(Optional.of(gist(latest)))) {
      onNews.run();
    }
  }

  /// What a map depends on.
  private static List<Object> gist(Planner.News news) {
    return List.of(
        news.down(),
        news.report()
            .map(
                report ->
                    List.of(
                        report.identity(),
                        report.transfer().attempt(),
                        report.transfer().stage())));
  }

  private void rest() throws InterruptedException {
    boolean hurried = errand.hurried && news.flatMap(Planner.News::report).isPresent();
    var _ =
        bell.tryAcquire(
            hurried ? HURRIED_MILLIS : errand.shard.options().millisBetweenChecks(),
            TimeUnit.MILLISECONDS);
    bell.drainPermits();
  }
}
