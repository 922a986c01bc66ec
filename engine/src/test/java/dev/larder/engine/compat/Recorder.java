package dev.larder.engine.compat;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/// The program behind `scripts/record`.
final class Recorder {
  private Recorder() {}

  static void main(String[] arguments) {
    var recordings = new TreeMap<String, Function<Subject.Source, List<String>>>();
    Family.all().forEach(family -> recordings.put(family.name(), family::transcripts));
    recordings.put("matrix", MatrixRow::transcripts);
    recordings.put("command-info", CommandFacts::lines);

    var names = new ArrayList<>(List.of(arguments));
    boolean checks = names.remove("--check");
    if (!recordings.keySet().containsAll(names)) {
      System.err.println("usage: scripts/record [--check] " + recordings.keySet());
      System.exit(2);
    }
    boolean same = true;
    try (var redis = new RealRedis()) {
      for (String name : names.isEmpty() ? recordings.keySet() : names) {
        List<String> live = recordings.get(name).apply(redis);
        if (checks) {
          same &= isRecorded(name, live);
        } else {
          CaseFiles.write(name + ".replies", live);
          System.out.println(name + ": recorded " + live.size());
        }
      }
    }
    System.exit(same ? 0 : 1);
  }

  private static boolean isRecorded(String name, List<String> live) {
    List<String> recorded = CaseFiles.blocks(name + ".replies");
    boolean same = recorded.equals(live);
    System.out.println(name + (same ? ": as recorded" : ": not as recorded. Redis now gives:"));
    live.stream().filter(block -> !recorded.contains(block)).forEach(System.out::print);
    return same;
  }
}
