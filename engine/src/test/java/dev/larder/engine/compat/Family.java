package dev.larder.engine.compat;

import java.util.HashSet;
import java.util.List;

/// The cases in `NAME.cases`, whose recording is `NAME.replies`.
record Family(String name) {
  static List<Family> all() {
    return CaseFiles.named(".cases").stream().map(Family::new).toList();
  }

  List<Case> cases() {
    List<Case> cases =
        CaseFiles.blocks(name + ".cases").stream()
            .map(row -> Case.parse(row.replaceAll("\n\\s*", " ")))
            .toList();
    var names = new HashSet<String>();
    for (Case each : cases) {
      if (!names.add(each.name())) {
        throw new IllegalArgumentException("Two rows of " + name + " are named: " + each.name());
      }
    }
    return cases;
  }

  List<String> transcripts(Subject.Source source) {
    return cases().stream().map(each -> each.transcript(source)).toList();
  }
}
