package dev.larder.cache.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Runs parts of a test side by side.
public final class Threads {
  private Threads() {}

  public static <T> CompletableFuture<T> start(Supplier<T> task) {
    return CompletableFuture.supplyAsync(
            task,
            runnable -> {
              var thread = new Thread(runnable);
              thread.setDaemon(true);
              thread.start();
            })
        .orTimeout(2 * Eventually.LIMIT.toSeconds(), SECONDS);
  }

  public static <T> List<CompletableFuture<T>> startAll(int count, IntFunction<T> task) {
    return IntStream.range(0, count).mapToObj(i -> start(() -> task.apply(i))).toList();
  }

  public static <T> List<T> joinAll(List<CompletableFuture<T>> tasks) {
    return tasks.stream().map(CompletableFuture::join).toList();
  }

  public static void await(CountDownLatch latch) {
    assertThat(unchecked(() -> latch.await(Eventually.LIMIT.toSeconds(), SECONDS)))
        .as("latch opened")
        .isTrue();
  }

  public static <T> T unchecked(Callable<T> task) {
    try {
      return task.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
