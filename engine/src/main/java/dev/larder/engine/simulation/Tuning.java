package dev.larder.engine.simulation;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;

/// The settings, besides the policy and the limit, that decide which keys are evicted.
public record Tuning(int samples, int lfuLogFactor, int lfuDecayMinutes) {
  public static Tuning of(EngineSettings settings) {
    return new Tuning(settings.samples, settings.lfuLogFactor, settings.lfuDecayMinutes);
  }

  /// With no limit at all, a policy would keep no records.
  EngineSettings withoutLimit(EvictionPolicy policy) {
    var settings = new EngineSettings();
    settings.samples = samples;
    settings.lfuLogFactor = lfuLogFactor;
    settings.lfuDecayMinutes = lfuDecayMinutes;
    settings.evictionPolicy = policy;
    settings.maxMemoryBytes = Long.MAX_VALUE;
    settings.pinnedKeys = List.of();
    return settings;
  }
}
