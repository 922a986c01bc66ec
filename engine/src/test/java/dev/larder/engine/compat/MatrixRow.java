package dev.larder.engine.compat;

import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/// A request of `matrix.requests`, which is tried with the key `k` in each [State]. The key `o`
/// always holds a value of the same type.
///
/// @param steps the request, with any steps that it needs before it. The last reply counts.
record MatrixRow(String type, String text, List<Step> steps) {
  private enum State {
    // First, so that the clock has stopped moving for all the others.
    EXPIRED,
    MISSING,
    LIVE,
    DEADLINE,
    WRONG_TYPE
  }

  /// How to make `k` and `o` for each type.
  private static final Map<String, String> SAMPLES =
      Map.of(
          "string", "SET k 10|SET o 7",
          "hyperloglog", "PFADD k a b|PFADD o b c",
          "hash", "HSET k a 1 b 2|HSET o b 3",
          "list", "RPUSH k a b|RPUSH o c",
          "set", "SADD k a b|SADD o b c",
          "zset", "ZADD k 1 a 2 b|ZADD o 3 b 4 c",
          "geo", "GEOADD k 13 38 a 15 37 b|GEOADD o 14 38 c",
          "stream", "XADD k 1-1 a 1|XADD o 2-1 b 2");

  private static final List<String> KEYS = List.of("k", "o");

  static List<MatrixRow> all() {
    var rows = new ArrayList<MatrixRow>();
    for (String block : CaseFiles.blocks("matrix.requests")) {
      List<String> lines = block.lines().map(String::strip).toList();
      for (String type : lines.getFirst().split(" ", -1)) {
        lines.stream().skip(1).forEach(it -> rows.add(new MatrixRow(type, it, Step.parseAll(it))));
      }
    }
    return rows;
  }

  static List<String> transcripts(Subject.Source source) {
    return all().stream().map(row -> row.transcript(source)).toList();
  }

  String name() {
    return type + ": " + text;
  }

  /// Every step that any state takes.
  Stream<Step> stepsNeeded() {
    return Stream.concat(
        steps.stream(), Stream.of(State.values()).flatMap(state -> setUp(state).stream()));
  }

  /// The name, then a line for each outcome and the states that have it.
  String transcript(Subject.Source source) {
    var outcomes = new LinkedHashMap<String, StringJoiner>();
    Map<State, Outcome> inResp2 = outcomes(source, 2);
    Map<State, Outcome> inResp3 = outcomes(source, 3);
    for (State state : State.values()) {
      Outcome resp2 = inResp2.get(state);
      Outcome resp3 = inResp3.get(state);
      String outcome =
          new Answer(resp2.reply, resp3.reply) + "" + new Answer(resp2.changes, resp3.changes);
      outcomes
          .computeIfAbsent(outcome, _ -> new StringJoiner(" "))
          .add(state.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    var transcript = new StringBuilder(name()).append('\n');
    outcomes.forEach(
        (outcome, states) -> transcript.append("  " + states + " -> " + outcome + "\n"));
    return transcript.toString();
  }

  private record Outcome(String reply, String changes) {}

  private Map<State, Outcome> outcomes(Subject.Source source, int protocol) {
    try (Subject subject = source.open(protocol)) {
      var outcomes = new EnumMap<State, Outcome>(State.class);
      for (State state : State.values()) {
        outcomes.put(state, outcome(subject, state));
        // The keys are moved aside, not removed, so that the check of the replayed effects sees
        // them.
        int aside = 2 * outcomes.size();
        run(Step.parseAll("SWAPDB 0 " + aside + "; SWAPDB 1 " + (aside + 1)), subject);
      }
      return outcomes;
    }
  }

  private Outcome outcome(Subject subject, State state) {
    // Looking at an expired key removes it, so the state is set up anew afterwards.
    run(setUp(state), subject);
    List<KeyState> before = KEYS.stream().map(key -> KeyState.of(subject, key)).toList();
    run(setUp(state), subject);
    String reply =
        run(steps, subject).replaceFirst("^(-WRONGTYPE Operation).* kind of value$", "$1");
    var changes = new StringBuilder();
    for (int i = 0; i < KEYS.size(); i++) {
      changes.append(change(KEYS.get(i), before.get(i), KeyState.of(subject, KEYS.get(i))));
    }
    return new Outcome(reply, changes.toString());
  }

  private static String change(String key, KeyState before, KeyState after) {
    String value = after.value().equals(before.value()) ? "" : "; " + key + " = " + after.value();
    boolean sameDeadline = Math.max(-1, after.millisLeft()) == Math.max(-1, before.millisLeft());
    return sameDeadline || after.value().equals("none")
        ? value
        : value + "; PTTL " + key + " = " + after.millisLeft();
  }

  private List<Step> setUp(State state) {
    String[] makers = SAMPLES.get(type).split("\\|", 2);
    String k =
        switch (state) {
          case MISSING -> "DEL k";
          case EXPIRED -> makers[0] + "; PEXPIRE k 5; @advance 6";
          case LIVE -> makers[0];
          case DEADLINE -> makers[0] + "; PEXPIRE k 50000";
          case WRONG_TYPE ->
              Set.of("string", "hyperloglog").contains(type) ? "SADD k a" : "SET k 10";
        };
    return Step.parseAll("DEL k o; " + makers[1] + "; " + k);
  }

  private static String run(List<Step> steps, Subject subject) {
    String last = "";
    for (Step step : steps) {
      last = step.run(subject).map(Reply::toString).orElse("");
    }
    return last;
  }
}
