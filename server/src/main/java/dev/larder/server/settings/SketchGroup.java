package dev.larder.server.settings;

import static dev.larder.server.config.Types.BYTES;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingGroup;

/// The shapes of HyperLogLogs, and of the filters that are created without one being given.
final class SketchGroup {
  private SketchGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("HyperLogLog and filters");
    group.obeyed(
        "hll-sparse-max-bytes",
        BYTES,
        () -> engine.mostSparseSketchBytes,
        value -> engine.mostSparseSketchBytes = value,
        "The size at which a HyperLogLog turns dense.");
  }
}
