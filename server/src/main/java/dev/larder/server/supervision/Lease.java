package dev.larder.server.supervision;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// How long a primary may write: while the sentinels' majority has lately vouched for it, or every
/// replica that could replace it has lately answered it.
final class Lease {
  static final long NEVER = Long.MIN_VALUE / 2;
  private static final int PROBES_PER_LEASE = 5;

  private record Probe(long offset, long sentAt) {}

  private final Replicator replicator;
  private final Deque<Probe> probes = new ArrayDeque<>();
  private final Map<String, Long> answeredAt = new HashMap<>();
  private Terms terms = new Terms(0, 0, List.of());
  private long offsetAtTerms;
  private long settled;
  private long grantedAt = NEVER;

  Lease(Replicator replicator) {
    this.replicator = replicator;
  }

  void renew(Order.Lead order, long now) {
    if (order.grantedAt() >= 0 && order.grantedAt() <= now) {
      grantedAt = Math.max(grantedAt, order.grantedAt());
    }
    if (order.terms().revision() > terms.revision()) {
      terms = order.terms();
      answeredAt.keySet().retainAll(terms.replicas());
      replicator.countOnly(terms.replicas());
      offsetAtTerms = replicator.offset();
      probe(now);
    }
    review(now);
  }

  /// Takes in the replicas' answers, and asks again if it is time.
  void review(long now) {
    int current = 0;
    for (Replicator.Follower follower : replicator.followers()) {
      if (terms.replicas().contains(follower.name())) {
        current += follower.acknowledged() >= offsetAtTerms ? 1 : 0;
        noteAnswer(follower);
      }
    }
    if (current >= replicator.acksRequired()) {
      settled = terms.revision();
    }
    probes.removeIf(probe -> now - probe.sentAt() > terms.leaseMillis());
    if (probes.isEmpty() || now - probes.getLast().sentAt() >= millisBetweenProbes()) {
      probe(now);
    }
  }

  /// With no replica to promote, nobody can take over.
  long endsAt() {
    if (terms.replicas().isEmpty()) {
      return Long.MAX_VALUE;
    }
    long allAnsweredAt = Long.MAX_VALUE;
    for (String replica : terms.replicas()) {
      allAnsweredAt = Math.min(allAnsweredAt, answeredAt.getOrDefault(replica, NEVER));
    }
    return Math.max(grantedAt, allAnsweredAt) + terms.leaseMillis();
  }

  long millis() {
    return terms.leaseMillis();
  }

  long millisBetweenProbes() {
    return terms.leaseMillis() / PROBES_PER_LEASE;
  }

  long settled() {
    return settled;
  }

  private void probe(long now) {
    if (!terms.replicas().isEmpty()) {
      probes.add(new Probe(replicator.probe(), now));
    }
  }

  private void noteAnswer(Replicator.Follower follower) {
    for (Probe probe : probes) {
      if (follower.canBeFenced() && probe.offset() <= follower.acknowledged()) {
        answeredAt.merge(follower.name(), probe.sentAt(), Math::max);
      }
    }
  }
}
