package dev.larder.server.net;

import io.netty.channel.ManualIoEventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/// The connections of one loop that the engine has written to, or let go on, outside their turns.
/// Guarded by the engine lock.
final class Wakeups {
  private final ManualIoEventLoop loop;
  private final List<Connection> connections = new ArrayList<>();
  private volatile boolean pending;

  Wakeups(ManualIoEventLoop loop) {
    this.loop = loop;
  }

  /// Needs no lock.
  boolean isPending() {
    return pending;
  }

  void add(Connection connection) {
    if (connection.woken) {
      return;
    }
    connection.woken = true;
    connections.add(connection);
    if (!pending) {
      pending = true;
      if (!loop.inEventLoop()) {
        rouse();
      }
    }
  }

  /// A task, unlike a bare wake-up, is not lost on a loop that has yet to fall asleep.
  void rouse() {
    post(() -> {});
  }

  /// Has the loop run a task, unless it has ended.
  void post(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException ignored) {
      // Loops end one by one, and the others may still have work for this one's connections.
    }
  }

  void drain(Consumer<Connection> action) {
    for (Connection connection : connections) {
      connection.woken = false;
      action.accept(connection);
    }
    connections.clear();
    pending = false;
  }
}
