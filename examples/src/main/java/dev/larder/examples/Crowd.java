package dev.larder.examples;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Customers who act side by side, each on a thread of its own.
final class Crowd {
  private Crowd() {}

  static <T> CompletableFuture<T> start(Supplier<T> customer) {
    return CompletableFuture.supplyAsync(
        customer, task -> Thread.ofPlatform().daemon().start(task));
  }

  /// Lets so many loose at one moment, and returns how long they took in all.
  static Duration rush(int size, IntConsumer customer) {
    var doors = new Phaser(size + 1);
    var all =
        IntStream.range(0, size)
            .mapToObj(
                number ->
                    start(
                        () -> {
                          doors.arriveAndAwaitAdvance();
                          customer.accept(number);
                          return true;
                        }))
            .toList();
    long start = System.nanoTime();
    doors.arrive();
    all.forEach(CompletableFuture::join);
    return since(start);
  }

  static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
