package dev.larder.cache.internal.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.larder.cache.ServerUnavailableException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The threads of one client: a timer, and workers that exist only while there is work.
public final class Background implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);
  private static final int ASYNC_THREADS = 64;
  private static final int IDLE_SECONDS = 30;

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, daemons("larder-timer"));
  private final ExecutorService upkeep = Executors.newCachedThreadPool(daemons("larder-upkeep"));
  private final ThreadPoolExecutor async =
      new ThreadPoolExecutor(
          ASYNC_THREADS,
          ASYNC_THREADS,
          IDLE_SECONDS,
          SECONDS,
          new LinkedBlockingQueue<>(),
          daemons("larder-async"));

  private final Set<Runnable> farewells = ConcurrentHashMap.newKeySet();

  public interface Job {
    void cancel();
  }

  public Background() {
    timer.setRemoveOnCancelPolicy(true);
    async.allowCoreThreadTimeOut(true);
  }

  /// Runs callers' asynchronous requests. Apart from upkeep, so that they cannot delay a renewal.
  public Executor async() {
    return async;
  }

  /// Runs a task once, on a thread of its own.
  public void run(Runnable task) {
    upkeep.execute(
        () -> {
          try {
            task.run();
          } catch (ServerUnavailableException e) {
            LOG.debug("A background task could not reach the server", e);
          } catch (RuntimeException e) {
            LOG.warn("A background task failed", e);
          }
        });
  }

  /// Runs a task, which may block, once a period until cancelled or closed. Runs never overlap.
  public Job every(Duration period, Runnable task) {
    var running = new AtomicBoolean();
    Runnable start =
        () -> {
          if (running.compareAndSet(false, true)) {
            run(
                () -> {
                  try {
                    task.run();
                  } finally {
                    running.set(false);
                  }
                });
          }
        };
    Future<?> schedule =
        timer.scheduleWithFixedDelay(start, period.toNanos(), period.toNanos(), NANOSECONDS);
    return () -> schedule.cancel(false);
  }

  /// Runs a task when the client closes, unless it is cancelled first.
  public Job onClose(Runnable task) {
    farewells.add(task);
    return () -> farewells.remove(task);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    upkeep.shutdownNow();
    async.shutdown(); // Queued requests still run, so that their futures complete.
    farewells.forEach(Runnable::run);
  }

  private static ThreadFactory daemons(String name) {
    var count = new AtomicInteger();
    return task -> {
      var thread = new Thread(task, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }
}
