package dev.larder.bench.harness;

import static java.util.Objects.requireNonNull;

import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/// What each contender gave in each round.
public final class Samples<T> {
  private final Map<Contender, List<T>> rounds = new LinkedHashMap<>();

  private Samples() {}

  /// Measures each contender once a round. Each round begins with the next one, so that a machine
  /// whose speed drifts favours none.
  public static <T> Samples<T> interleaved(
      List<Contender> contenders, int rounds, Function<Contender, T> measure) {
    var samples = new Samples<T>();
    var order = new ArrayList<>(contenders);
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : order) {
        T sample = measure.apply(contender);
        samples.rounds.computeIfAbsent(contender, _ -> new ArrayList<>()).add(sample);
      }
      Collections.rotate(order, -1);
    }
    return samples;
  }

  /// The medians of one aspect of the samples, in which exactly one contender must be Larder.
  public Figure figure(String name, Unit unit, Target target, ToDoubleFunction<T> aspect) {
    var peers = new HashMap<String, Double>();
    for (Contender peer : rounds.keySet().stream().filter(Contender::isPeer).toList()) {
      peers.put(peer.name(), median(peer, aspect));
    }
    return new Figure(name, unit, target, ofLarder(aspect), peers, "");
  }

  public double ofLarder(ToDoubleFunction<T> aspect) {
    return median(
        rounds.keySet().stream().filter(each -> !each.isPeer()).findFirst().orElseThrow(), aspect);
  }

  private double median(Contender contender, ToDoubleFunction<T> aspect) {
    return Median.of(requireNonNull(rounds.get(contender)).stream().mapToDouble(aspect));
  }
}
