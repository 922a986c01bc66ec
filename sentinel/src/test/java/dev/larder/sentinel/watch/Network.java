package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/// Time and messages in a simulation. As over TCP, what is sent across a partition or to a frozen
/// process arrives late, and what is sent to a dead one is lost.
final class Network {
  static class Node {
    final Address address;
    int side;
    boolean frozen;
    int life;

    Node(int port) {
      address = new Address("host", port);
    }

    boolean reaches(Node other) {
      return side == other.side && !other.frozen;
    }
  }

  private record Task(long at, long order, Runnable action) {}

  final SplittableRandom random;
  long now;
  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::at).thenComparingLong(Task::order));
  private long scheduled;

  Network(long seed) {
    random = new SplittableRandom(seed);
  }

  void after(long millis, Runnable action) {
    tasks.add(new Task(now + millis, scheduled++, action));
  }

  /// A timer of one life of a process.
  void on(Node node, long millis, Runnable action) {
    deliver(node, node, node.life, millis, action);
  }

  void every(Node node, LongSupplier step) {
    on(node, step.getAsLong(), () -> every(node, step));
  }

  void send(Node from, Node to, Runnable action) {
    deliver(
        from,
        to,
        to.life,
        random.nextInt(50) == 0 ? random.nextInt(120) : random.nextInt(1, 4),
        action);
  }

  void runFor(long millis) {
    long end = now + millis;
    while (!tasks.isEmpty() && tasks.peek().at() <= end) {
      Task task = tasks.remove();
      now = task.at();
      task.action().run();
    }
    now = end;
  }

  private void deliver(Node from, Node to, int life, long millis, Runnable action) {
    after(
        millis,
        () -> {
          if (to.life == life && from.reaches(to)) {
            action.run();
          } else if (to.life == life) {
            deliver(from, to, life, random.nextInt(1, 300), action);
          }
        });
  }
}
