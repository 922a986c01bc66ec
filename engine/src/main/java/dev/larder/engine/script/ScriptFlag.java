package dev.larder.engine.script;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// What a script or a function declares of itself.
enum ScriptFlag {
  NO_WRITES,
  ALLOW_OOM,
  ALLOW_STALE,
  NO_CLUSTER,
  ALLOW_CROSS_SLOT_KEYS;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static Optional<ScriptFlag> labelled(String label) {
    return Stream.of(values()).filter(flag -> flag.label().equals(label)).findFirst();
  }
}
