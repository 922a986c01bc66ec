package dev.larder.bench.failover;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/// Every acknowledged write, and what is wrong with them.
public final class History {
  /// @param reign the replication id of the primary that acknowledged it
  record Write(long id, String reign, long sentAt, long acknowledgedAt) {}

  private final Queue<Write> writes = new ConcurrentLinkedQueue<>();
  private final AtomicLong latestSentAt = new AtomicLong(System.nanoTime());

  void add(Write write) {
    writes.add(write);
    latestSentAt.accumulateAndGet(write.sentAt(), Math::max);
  }

  public int size() {
    return writes.size();
  }

  /// How often writes began to be acknowledged under another replication id.
  public long countFailovers() {
    return Math.max(0, writes.stream().map(Write::reign).distinct().count() - 1);
  }

  /// Whether a write that was sent after this reading of `System.nanoTime` has been acknowledged.
  public boolean hasWriteAfter(long time) {
    return latestSentAt.get() > time;
  }

  /// The writes that a primary acknowledged although they were sent after a successor's first
  /// acknowledgement. Reigns are in the order in which their first writes were sent.
  public long countUsurped() {
    Map<String, Write> firsts =
        writes.stream()
            .collect(
                Collectors.toMap(
                    Write::reign,
                    write -> write,
                    (one, other) -> one.sentAt() <= other.sentAt() ? one : other));
    return writes.stream()
        .filter(
            write -> {
              long reignBegan = requireNonNull(firsts.get(write.reign())).sentAt();
              return firsts.values().stream()
                  .anyMatch(
                      first ->
                          first.sentAt() > reignBegan && write.sentAt() > first.acknowledgedAt());
            })
        .count();
  }

  long countMissingFrom(Set<Long> kept) {
    return writes.stream().filter(write -> !kept.contains(write.id())).count();
  }
}
