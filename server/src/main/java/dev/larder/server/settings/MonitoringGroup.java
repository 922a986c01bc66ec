package dev.larder.server.settings;

import static dev.larder.server.config.Types.COUNT;
import static dev.larder.server.config.Types.WORDS;
import static dev.larder.server.config.Types.YES_NO;
import static dev.larder.server.config.Types.number;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.math.BigDecimal;
import java.util.List;

/// What the server records of its own speed.
final class MonitoringGroup {
  private static final SettingType<List<String>> PERCENTILES =
      WORDS.map(words -> words.stream().map(MonitoringGroup::percentile).toList(), words -> words);

  private MonitoringGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("Monitoring");
    group.obeyed(
        "slowlog-log-slower-than",
        number(-1, Long.MAX_VALUE),
        () -> engine.slowLogMicros,
        value -> engine.slowLogMicros = value,
        "The microseconds from which a command enters the slow log; -1 for never.");
    group.obeyed(
        "slowlog-max-len",
        COUNT,
        () -> engine.slowLogLength,
        value -> engine.slowLogLength = value,
        "The most entries that the slow log keeps.");
    group.obeyed(
        "latency-monitor-threshold",
        COUNT,
        () -> engine.latencyThresholdMillis,
        value -> engine.latencyThresholdMillis = value,
        "The milliseconds from which `LATENCY` records a stall; 0 for never.");
    group.obeyed(
        "latency-tracking",
        YES_NO,
        () -> engine.latencyTracking,
        value -> engine.latencyTracking = value,
        "Whether each command's durations are kept for percentiles.");
    group.obeyed(
        "latency-tracking-info-percentiles",
        PERCENTILES,
        () -> engine.latencyPercentiles,
        value -> engine.latencyPercentiles = value,
        "The percentiles that `INFO latencystats` shows.");
    group.obeyed(
        "insight-sampling",
        YES_NO,
        () -> engine.insightSampling,
        value -> engine.insightSampling = value,
        "Whether uses of keys are sampled for [the console and `larder doctor`](console.md).");
  }

  private static String percentile(String word) {
    if (!word.matches("-?[0-9]{1,20}(\\.[0-9]{0,20})?")) {
      throw new SettingException("Invalid latency-tracking-info-percentiles parameters");
    }
    var percentile = new BigDecimal(word);
    if (percentile.signum() < 0 || percentile.doubleValue() > 100) {
      throw new SettingException(
          "latency-tracking-info-percentiles parameters should sit between [0.0,100.0]");
    }
    return percentile.stripTrailingZeros().toPlainString();
  }
}
