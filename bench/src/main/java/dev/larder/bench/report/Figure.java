package dev.larder.bench.report;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/// One row of the report.
///
/// @param peers each peer's figure by its name, without those that could not take part
/// @param remark what a reader must know to trust the row; may be empty
public record Figure(
    String name,
    Unit unit,
    Target target,
    double larder,
    Map<String, Double> peers,
    String remark) {

  /// One that no peer has, with a fixed target.
  public static Figure alone(String name, Unit unit, double target, double value) {
    return new Figure(name, unit, new Target.Absolute(target), value, Map.of(), "");
  }

  /// One that no peer has, without a target.
  public static Figure shown(String name, Unit unit, double value) {
    return new Figure(name, unit, new Target.None(), value, Map.of(), "");
  }

  public Figure withRemark(String more) {
    return new Figure(
        name, unit, target, larder, peers, remark.isEmpty() ? more : remark + "; " + more);
  }

  /// Larder's figure over the better peer's, if there is a peer and its figure is positive.
  public OptionalDouble ratio() {
    var figures = peers.values().stream().mapToDouble(Double::doubleValue);
    OptionalDouble best = unit.moreIsBetter() ? figures.max() : figures.min();
    return best.stream().filter(peer -> peer > 0).map(peer -> larder / peer).findAny();
  }

  /// Whether the target is met; nothing if there is none, or no peer to judge it by.
  Optional<Boolean> meetsTarget() {
    return switch (target) {
      case Target.Ratio(double times) ->
          ratio().stream().mapToObj(ratio -> reaches(ratio, times)).findAny();
      case Target.Absolute(double value) -> Optional.of(reaches(larder, value));
      case Target.None() -> Optional.empty();
    };
  }

  private boolean reaches(double figure, double bound) {
    return unit.moreIsBetter() ? figure >= bound : figure <= bound;
  }
}
