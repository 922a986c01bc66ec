package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.internal.store.MemoryStore;
import dev.larder.cache.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Runs the real read and write paths of several instances one step at a time, in an order that a
/// seed picks, with time jumping so that leases lapse and entries expire between any two steps.
class InterleavingTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final int ACTORS = 4;
  private static final int OPERATIONS = 5;

  @Test
  void noReadReturnsARowOlderThanTheLastFinishedWrite() {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertThat(new Run(seed).violations()).as("seed %d", seed).isEmpty();
    }
  }

  private static final class Run {
    private final List<String> violations = new ArrayList<>();
    private final ManualTicker time = new ManualTicker();
    private final Random random;
    private final Turns turns;

    /// The one row. Its value is its version, and 0 means that it does not exist yet.
    private int row;

    private int lastFinishedWrite;

    Run(int seed) {
      random = new Random(seed);
      turns =
          new Turns(
              random,
              () ->
                  time.advance(
                      Duration.ofMillis(random.nextInt(8) == 0 ? random.nextInt(4000) : 0)));
    }

    List<String> violations() {
      Store store = new SteppedStore(new MemoryStore(1 << 20, time), turns::pass);
      var clients =
          Stream.generate(() -> Larder.builder().simulated(time, random).open(background -> store))
              .limit(2)
              .toList();
      try {
        var caches = clients.stream().map(this::cacheOf).toList();
        clients.forEach(
            client -> client.environment.background().close()); // No timers: only the seed decides.
        turns.run(
            ACTORS,
            actor -> IntStream.range(0, OPERATIONS).forEach(i -> act(caches.get(actor % 2))));
        caches.forEach(this::read);
        return violations;
      } finally {
        clients.forEach(Larder::close);
      }
    }

    private Cache<Long, Integer> cacheOf(Larder client) {
      return client
          .cache("row", Long.class, Integer.class)
          .timeToLive(Duration.ofSeconds(10))
          .refreshAhead(0.5)
          .maxWait(Duration.ZERO)
          .build(
              key -> {
                int version = inDatabase(() -> row);
                if (turns.isRunning() && random.nextInt(10) == 0) {
                  throw new CancellationException();
                }
                return version == 0 ? Optional.empty() : Optional.of(version);
              });
    }

    private void act(Cache<Long, Integer> cache) {
      var written = new AtomicInteger();
      Supplier<Integer> write = () -> inDatabase(() -> written.updateAndGet(unused -> ++row));
      switch (random.nextInt(7)) {
        case 0 -> cache.update(1L, () -> written.set(write.get()));
        case 1, 2 -> cache.writeThrough(1L, write::get);
        case 3 -> {
          written.set(write.get());
          cache.clear();
        }
        default -> read(cache);
      }
      lastFinishedWrite = Math.max(lastFinishedWrite, written.get());
    }

    private void read(Cache<Long, Integer> cache) {
      int floor = lastFinishedWrite;
      try {
        int version = cache.get(1L).orElse(0);
        if (version < floor) {
          violations.add("read %d after write %d had finished".formatted(version, floor));
        }
      } catch (CancellationException injected) {
        // A failed load has no answer to check.
      }
    }

    private int inDatabase(Supplier<Integer> statement) {
      turns.pass();
      int result = statement.get();
      turns.pass();
      return result;
    }
  }
}
