package dev.larder.engine.compat;

import java.util.List;

/// A row of a family's file: steps that run in order on an empty server.
record Case(String name, List<Step> steps) {
  static Case parse(String row) {
    String[] columns = row.split("\\|", 2);
    if (columns.length < 2) {
      throw new IllegalArgumentException("A row is `name | command; command`, but found: " + row);
    }
    return new Case(columns[0].strip(), Step.parseAll(columns[1]));
  }

  /// The name, then an indented line for each step and its answer.
  String transcript(Subject.Source source) {
    List<Answer> answers = Answer.to(steps, source);
    var transcript = new StringBuilder(name).append('\n');
    for (int i = 0; i < steps.size(); i++) {
      String answer = answers.get(i).toString();
      transcript.append("  ").append(steps.get(i).text());
      transcript.append(answer.isEmpty() ? "" : " -> " + answer).append('\n');
    }
    return transcript.toString();
  }
}
