package dev.larder.server.net;

import dev.larder.lua.Interpreter;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A thread that polls its sockets and takes a [Turn], over and over.
///
/// One loop is the keeper: it also wakes for the engine's upkeep.
final class EventLoop {
  private static final long UNTIL_WOKEN = 0;
  private static final long NO_WAIT = -1;

  private final Shared shared;
  private final Thread thread;
  private final ManualIoEventLoop io;
  private final Turn turn;
  private final Turn relief;
  private final Wakeups wakeups;
  private final Backlogs backlogs;
  private final ChannelGroup channels = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
  private final EventLoop keeper;
  private final Consumer<Throwable> onFailure;
  private final BooleanSupplier pollForWork = this::pollForWork;
  private @Nullable ScheduledFuture<?> alarm;

  /// When the keeper will next do upkeep, by the engine's clock. Guarded by the engine lock.
  private long upkeepAtMillis;

  /// @param keeper null to be the keeper
  /// @param onFailure hears of a fault that the loop cannot go on from
  EventLoop(
      Shared shared,
      String name,
      IoHandlerFactory handlers,
      @Nullable EventLoop keeper,
      Consumer<Throwable> onFailure) {
    this.shared = shared;
    this.keeper = keeper == null ? this : keeper;
    this.onFailure = onFailure;
    thread = new FastThreadLocalThread(null, this::run, name, Interpreter.THREAD_STACK_BYTES);
    io = new ManualIoEventLoop(thread, handlers);
    wakeups = new Wakeups(io);
    backlogs = new Backlogs(io);
    turn = new Turn(shared, wakeups);
    relief = turn.relief();
  }

  void start() {
    thread.start();
  }

  /// Makes a channel this loop's. Netty's failures come through the future.
  ChannelFuture register(Channel channel) {
    EventLoopGroup asGroup = io;
    return asGroup.register(channel);
  }

  /// Takes over an accepted channel. Needs the engine lock.

  void adopt(Channel channel) {
    var connection = new Connection(shared, wakeups, backlogs, channel);
    channel.pipeline().addLast(new ChannelEvents(connection, turn, this::hurry, shared.log()));
    // As a task, since registering on this loop's own thread would run callbacks under the lock.
    io.execute(
        () ->
            register(channel)
                .addListener(
                    registered -> {
                      if (registered.isSuccess()) {
                        channels.add(channel);
                      } else {
                        connection.release();
                      }
                    }));
  }

  /// Closes the loop's channels, and waits for its thread to end.
  void stop() {
    // With io_uring a close takes more turns than Netty's shutdown gives it, and would leave the
    // socket open.
    channels.close().awaitUninterruptibly(1, TimeUnit.SECONDS);
    beginStopping();
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        // The caller goes on to free memory that the loop uses.
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isCurrent() {
    return io.inEventLoop();
  }

  /// Called by a busy script on this loop: lends the engine lock to every loop, this one too, so
  /// that they can answer their clients. Returns false if the loop is stopping.
  @SuppressWarnings("LockNotBeforeTry")
  boolean serveBesideScript() {
    shared.lock().unlock();
    try {
      turn.interrupt();
      if (!io.isShuttingDown()) {
        io.run(NO_WAIT);
        relief.take();
      }
      shared.lock().giveWay();
    } finally {
      shared.lock().lock();
    }
    return !io.isShuttingDown();
  }

  private void beginStopping() {
    io.shutdownGracefully(0, 1, TimeUnit.SECONDS);
  }

  private void run() {
    try (turn;
        relief;
        backlogs) {
      for (long waitMillis = 0; !io.isTerminated(); ) {
        poll(waitMillis);
        waitMillis = io.isShuttingDown() ? 0 : work();
      }
    }
  }

  /// Takes a turn, and returns how long the loop may then sleep.
  private long work() {
    try {
      boolean served = turn.take();
      long waitMillis = keeper.equals(this) ? keepUp() : served ? alertKeeper() : Long.MAX_VALUE;
      if (turn.isDue() || (served && waitMillis > 0 && turn.lingering.linger(pollForWork))) {
        return 0;
      }
      return turn.isRetrying() ? Math.min(waitMillis, 1) : waitMillis;
    } catch (RuntimeException | Error e) {
      fail(e);
      return 0;
    }
  }

  private boolean pollForWork() {
    io.run(NO_WAIT);
    return turn.isDue();
  }

  private void hurry() {
    try {
      if (!io.isShuttingDown()) {
        turn.hurry();
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  /// Handlers' faults end in the dispatcher. One that gets here has left the data in doubt.
  private void fail(Throwable fault) {
    onFailure.accept(fault);
    beginStopping();
  }

  private long keepUp() {
    shared.lock().giveWay();
    shared.lock().lock();
    try {
      long waitMillis = shared.engine().upkeep();
      long now = shared.engine().keyspace().now();
      shared.limits().checkIfDue(now);
      upkeepAtMillis = now + waitMillis;
      return waitMillis;
    } finally {
      shared.lock().unlock();
    }
  }

  /// Wakes the keeper if this loop's commands have made work that it would sleep through.
  private long alertKeeper() {
    shared.lock().lock();
    try {
      long dueAt = shared.engine().upkeep() + shared.engine().keyspace().now();
      if (dueAt < keeper.upkeepAtMillis) {
        keeper.upkeepAtMillis = dueAt;
        keeper.wakeups.rouse();
      }
      return Long.MAX_VALUE;
    } finally {
      shared.lock().unlock();
    }
  }

  /// A timed wait would reset a kernel timer on every turn. An alarm is set once and slept through
  /// by many.
  private void poll(long waitMillis) {
    if (waitMillis == 0) {
      io.run(NO_WAIT);
      return;
    }
    if (waitMillis != Long.MAX_VALUE
        && (alarm == null
            || alarm.isDone()
            || alarm.getDelay(TimeUnit.MILLISECONDS) > waitMillis)) {
      if (alarm != null) {
        alarm.cancel(false);
      }
      alarm = io.schedule(() -> {}, waitMillis, TimeUnit.MILLISECONDS);
    }
    io.run(UNTIL_WOKEN);
  }
}
