package dev.larder.engine.compat;

import static java.util.stream.Collectors.joining;

import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Runs the same steps on Redis and on Larder, and compares replies and keys.
record Trial(Subject.Source redis, int protocol) {
  /// @param moves those that were run, of which the last shows the difference
  record Difference(List<String> moves, String probe, String redis, String larder) {
    String row() {
      return Stream.concat(moves.stream(), Stream.of(probe))
          .filter(move -> !move.isEmpty())
          .collect(joining("; "));
    }
  }

  /// A move that compares every key. It removes the expired ones, so it is not made after each
  /// step.
  static final String LOOK = "";

  /// Each move is [#LOOK], or steps that belong together.
  Optional<Difference> run(List<String> moves) {
    Optional<Difference> found = Optional.empty();
    try (Subject theirs = redis.open(protocol);
        Subject ours = new LarderSubject(protocol)) {
      for (int i = 0; i < moves.size() && found.isEmpty(); i++) {
        List<String> made = moves.subList(0, i + 1);
        found = moves.get(i).equals(LOOK) ? look(made, theirs, ours) : move(made, theirs, ours);
      }
    } catch (AssertionError e) {
      return Optional.of(new Difference(moves, "", "no fault", e.getMessage()));
    }
    return found;
  }

  /// Leaves out every move that the difference can do without.
  Difference shrink(Difference difference) {
    Difference least = difference;
    for (int span = least.moves().size() / 2; span > 0; span /= 2) {
      for (int end = least.moves().size() - 1; end >= span; ) {
        var fewer = new ArrayList<>(least.moves());
        fewer.subList(end - span, end).clear();
        least = run(fewer).orElse(least);
        end = Math.min(end - span, least.moves().size() - 1);
      }
    }
    return least;
  }

  private static Optional<Difference> move(List<String> made, Subject theirs, Subject ours) {
    for (Step step : Step.parseAll(made.getLast())) {
      Optional<Reply> expected = step.run(theirs);
      Optional<Reply> actual = step.run(ours);
      if (!expected.equals(actual)) {
        return Optional.of(
            new Difference(made, "", expected.orElseThrow() + "", actual.orElseThrow() + ""));
      }
    }
    return Optional.empty();
  }

  private static Optional<Difference> look(List<String> made, Subject theirs, Subject ours) {
    for (String key : RandomRequests.KEYS) {
      KeyState expected = KeyState.of(theirs, key);
      KeyState actual = KeyState.of(ours, key);
      if (!expected.equals(actual)) {
        return Optional.of(new Difference(made, expected.probe(key), expected + "", actual + ""));
      }
    }
    return Optional.empty();
  }
}
