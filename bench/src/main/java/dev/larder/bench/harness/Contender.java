package dev.larder.bench.harness;

import java.nio.file.Path;
import java.util.Map;

/// A server program that takes `redis-server`'s arguments.
///
/// @param settings its own, beyond those of the scenario
public record Contender(String name, Path program, boolean isPeer, Map<String, String> settings) {
  public static Contender larder(Path program) {
    return new Contender("Larder", program, false, Map.of());
  }

  public static Contender peer(String name, Path program) {
    return new Contender(name, program, true, Map.of());
  }

  public Contender with(String setting, String value) {
    return new Contender(name + " with " + value, program, isPeer, Map.of(setting, value));
  }
}
