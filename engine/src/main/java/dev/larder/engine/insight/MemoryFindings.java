package dev.larder.engine.insight;

import static dev.larder.engine.insight.Finding.count;
import static dev.larder.engine.insight.Finding.percent;
import static java.util.Comparator.comparingDouble;

import dev.larder.engine.insight.Finding.Severity;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// What is wrong with `maxmemory` and its policy.
final class MemoryFindings {
  private static final double NEARLY_FULL = 0.9;
  private static final int FEWEST_READS = 20_000;

  /// Curves that are further than this from what happened say nothing of what would.
  private static final double MOST_ERROR = 0.05;

  private static final double GAIN_BY_POLICY = 0.05;
  private static final double GAIN_BY_DOUBLING = 0.1;
  private static final double LOSS_BY_HALVING = 0.005;

  private final long limit;
  private final EvictionPolicy policy;
  private final double fullness;
  private final long keys;
  private final long evictable;
  private final Estimates.Latest latest;
  private final List<Finding> findings = new ArrayList<>();

  /// Takes all that it needs of the engine. Only a cache that evicts is worth an estimate's cost.
  MemoryFindings(Keyspace keyspace, EngineSettings settings, Estimates estimates) {
    limit = settings.maxMemoryBytes;
    policy = settings.evictionPolicy;
    fullness = limit == 0 ? 0 : (double) keyspace.allocator().usedBytes() / (double) limit;
    keys = keyspace.size();
    evictable = keyspace.databases().stream().mapToLong(Database::keysWithDeadline).sum();
    boolean evicts = fullness >= NEARLY_FULL && policy != EvictionPolicy.NOEVICTION && !isStarved();
    latest = evicts ? estimates.latest() : new Estimates.Latest(false, Curves.NONE);
  }

  List<Finding> list() {
    findings.clear();
    checkLimit();
    compare(latest.curves());
    return findings;
  }

  /// Whether estimates are on their way that may add some.
  boolean isPending() {
    return latest.pending();
  }

  private boolean isStarved() {
    return policy.needsDeadline() && 100 * evictable < keys;
  }

  private void checkLimit() {
    if (limit == 0) {
      add(
          Severity.ADVICE,
          "no-memory-limit",
          "maxmemory",
          "There is no memory limit, so the data may grow until the system ends the server.",
          "Set maxmemory, such as 75%, and for a cache maxmemory-policy allkeys-adaptive.");
    } else if (isStarved()) {
      add(
          fullness >= NEARLY_FULL ? Severity.CRITICAL : Severity.WARNING,
          "nothing-to-evict",
          policy.label(),
          "%s has next to nothing to evict: %s of %s keys have a lifetime. Memory is %s full."
              .formatted(
                  policy.label(),
                  count((double) evictable),
                  count((double) keys),
                  percent(fullness)),
          "Once it is full, writes fail. Give keys a lifetime, or choose an allkeys policy.");
    } else if (policy == EvictionPolicy.NOEVICTION && fullness >= NEARLY_FULL) {
      add(
          Severity.CRITICAL,
          "memory-full",
          policy.label(),
          "Memory is %s full, and noeviction refuses writes at the limit."
              .formatted(percent(fullness)),
          "Raise maxmemory or, if every key can be loaded again, choose allkeys-adaptive.");
    }
  }

  private void compare(Curves curves) {
    if (curves.reads() >= FEWEST_READS
        && Math.abs(curves.hitRatio(policy, 1) - curves.observed()) <= MOST_ERROR) {
      comparePolicies(curves);
      compareSizes(curves);
    }
  }

  /// Only among those that spare the same keys.
  private void comparePolicies(Curves curves) {
    EvictionPolicy best =
        Stream.of(EvictionPolicy.values())
            .filter(other -> other != EvictionPolicy.NOEVICTION)
            .filter(other -> other.needsDeadline() == policy.needsDeadline())
            .max(comparingDouble(other -> curves.hitRatio(other, 1)))
            .orElseThrow();
    double present = curves.hitRatio(policy, 1);
    if (curves.hitRatio(best, 1) - present >= GAIN_BY_POLICY) {
      add(
          Severity.ADVICE,
          "better-policy",
          best.label(),
          "In the same memory, %s would hit about %s of reads, where %s hits %s."
              .formatted(
                  best.label(),
                  percent(curves.hitRatio(best, 1)),
                  policy.label(),
                  percent(present)),
          "Set maxmemory-policy to " + best.label() + ".");
    }
  }

  private void compareSizes(Curves curves) {
    double present = curves.hitRatio(policy, 1);
    if (curves.hitRatio(policy, 2) - present >= GAIN_BY_DOUBLING) {
      suggestSize(curves, 2, "Twice the memory would raise the hit ratio from %s to about %s.");
    } else if (present - curves.hitRatio(policy, 0.5) <= LOSS_BY_HALVING && present >= 0.5) {
      suggestSize(curves, 0.5, "The hit ratio is %s, and in half the memory would still be %s.");
    }
  }

  private void suggestSize(Curves curves, double scale, String comparison) {
    long kilobytes = (long) (scale * (double) limit) >> 10;
    String size = kilobytes < 8192 ? kilobytes + "kb" : Math.ceilDiv(kilobytes, 1024) + "mb";
    add(
        Severity.ADVICE,
        "better-size",
        size,
        comparison.formatted(
            percent(curves.hitRatio(policy, 1)), percent(curves.hitRatio(policy, scale))),
        "Set maxmemory to " + size + ".");
  }

  private void add(Severity severity, String kind, String subject, String problem, String remedy) {
    findings.add(new Finding(severity, kind, subject, 0, problem, remedy));
  }
}
