package dev.larder.engine.insight;

import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.simulation.Tuning;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/// The hit ratio at several memory sizes, under each policy.
///
/// @param reads how many of the server's reads it is about; 0 if there is no estimate
/// @param observed the hit ratio that those really had
/// @param present the place in `sizes` of `maxmemory`, or without one of the memory in use
record Curves(
    long reads,
    int sampledKeys,
    double observed,
    List<Long> sizes,
    int present,
    List<Curve> policies) {
  static final Curves NONE = new Curves(0, 0, 0, List.of(), 0, List.of());

  private static final List<Double> SCALES = List.of(0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0);
  private static final int FEWEST_READS = 1000;

  record Curve(EvictionPolicy policy, List<Double> hitRatios) {}

  /// Takes up to a few seconds.
  static Curves estimate(
      UseLog.Excerpt excerpt, Tuning tuning, long presentBytes, BooleanSupplier isCancelled) {
    var workload = new Workload(excerpt);
    if (workload.reads() < FEWEST_READS) {
      return NONE;
    }
    List<Long> sizes =
        SCALES.stream().map(scale -> (long) (scale * (double) presentBytes)).toList();
    boolean someExpire = workload.hasKeys(true);
    boolean someStay = workload.hasKeys(false);
    var played = new EnumMap<EvictionPolicy, List<Double>>(EvictionPolicy.class);
    var curves = new ArrayList<Curve>();
    var player = new Player(workload, tuning, isCancelled);
    for (EvictionPolicy policy : EvictionPolicy.values()) {
      List<Double> hitRatios =
          played.computeIfAbsent(
              likeOf(policy, someExpire, someStay),
              like -> sizes.stream().map(size -> player.hitRatio(like, size)).toList());
      curves.add(new Curve(policy, hitRatios));
    }
    return new Curves(
        workload.reads(),
        workload.keys(),
        workload.observedHitRatio(),
        sizes,
        SCALES.indexOf(1.0),
        curves);
  }

  /// The estimate at one of the sizes, as a multiple of the present one.
  double hitRatio(EvictionPolicy policy, double scale) {
    Curve curve = policies.stream().filter(each -> each.policy == policy).findFirst().orElseThrow();
    return curve.hitRatios.get(SCALES.indexOf(scale));
  }

  /// A policy that does the same with such keys.
  private static EvictionPolicy likeOf(
      EvictionPolicy policy, boolean someExpire, boolean someStay) {
    if (policy == EvictionPolicy.NOEVICTION || (policy.needsDeadline() && !someExpire)) {
      return EvictionPolicy.NOEVICTION;
    }
    return Stream.of(EvictionPolicy.values())
        .filter(other -> !someStay && other.order() == policy.order())
        .findFirst()
        .orElse(policy);
  }

  /// Plays no size twice at which the policy cannot matter.
  private static final class Player {
    private final Workload workload;
    private final Tuning tuning;
    private final BooleanSupplier isCancelled;
    private long ampleBytes = Long.MAX_VALUE;
    private double ampleHitRatio;

    Player(Workload workload, Tuning tuning, BooleanSupplier isCancelled) {
      this.workload = workload;
      this.tuning = tuning;
      this.isCancelled = isCancelled;
    }

    double hitRatio(EvictionPolicy policy, long bytes) {
      if (isCancelled.getAsBoolean()) {
        throw new CancellationException();
      }
      if (bytes >= ampleBytes) {
        return ampleHitRatio;
      }
      Workload.Outcome outcome = workload.play(tuning, policy, bytes);
      if (!outcome.filled()) {
        ampleBytes = bytes;
        ampleHitRatio = outcome.hitRatio();
      }
      return outcome.hitRatio();
    }
  }
}
