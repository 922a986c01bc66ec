package dev.larder.cache;

import dev.larder.cache.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/// Lets threads run one at a time, and picks the next at random whenever one passes.
final class Turns {
  private final List<Semaphore> unfinished = new ArrayList<>();
  private final Map<Thread, Semaphore> actorsByThread = new ConcurrentHashMap<>();
  private final Random random;
  private final Runnable betweenTurns;

  Turns(Random random, Runnable betweenTurns) {
    this.random = random;
    this.betweenTurns = betweenTurns;
  }

  void run(int actors, IntConsumer script) {
    List<Semaphore> all = Stream.generate(() -> new Semaphore(0)).limit(actors).toList();
    unfinished.addAll(all);
    var threads =
        Threads.startAll(
            actors,
            actor -> {
              actorsByThread.put(Thread.currentThread(), all.get(actor));
              all.get(actor).acquireUninterruptibly();
              try {
                script.accept(actor);
                return true;
              } finally {
                unfinished.remove(all.get(actor));
                wakeOne();
              }
            });
    wakeOne();
    Threads.joinAll(threads);
  }

  boolean isRunning() {
    return actorsByThread.containsKey(Thread.currentThread());
  }

  void pass() {
    if (isRunning()) {
      wakeOne();
      actorsByThread.get(Thread.currentThread()).acquireUninterruptibly();
    }
  }

  private void wakeOne() {
    if (!unfinished.isEmpty()) {
      betweenTurns.run();
      unfinished.get(random.nextInt(unfinished.size())).release();
    }
  }
}
