package dev.larder.server.settings;

import static dev.larder.engine.settings.FilterSettings.MOST_BUCKET_SLOTS;
import static dev.larder.engine.settings.FilterSettings.MOST_CAPACITY;
import static dev.larder.engine.settings.FilterSettings.MOST_EXPANSION;
import static dev.larder.engine.settings.FilterSettings.MOST_MOVES;
import static dev.larder.server.config.Types.BYTES;
import static dev.larder.server.config.Types.integer;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.FilterSettings;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.SettingException;
import dev.larder.server.config.SettingGroup;
import dev.larder.server.config.SettingType;
import java.math.BigDecimal;

/// The shapes of HyperLogLogs, and of the filters that are created without one being given.
final class SketchGroup {
  private static final SettingType<Double> ERROR_RATE =
      new SettingType<>(
          "above 0, below 1",
          SettingType.Shape.WORD,
          SketchGroup::parseErrorRate,
          rate -> BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString());

  private SketchGroup() {}

  static void declare(Configuration configuration, EngineSettings engine) {
    SettingGroup group = configuration.group("HyperLogLog and filters");
    group.obeyed(
        "hll-sparse-max-bytes",
        BYTES,
        () -> engine.mostSparseSketchBytes,
        value -> engine.mostSparseSketchBytes = value,
        "The size at which a HyperLogLog turns dense.");
    declareBloom(group, engine.filters);
    declareCuckoo(group, engine.filters);
  }

  private static void declareBloom(SettingGroup group, FilterSettings filters) {
    group.obeyed(
        "bf-error-rate",
        ERROR_RATE,
        () -> filters.bloomErrorRate,
        value -> filters.bloomErrorRate = value,
        "A new Bloom filter's rate of false positives.");
    group.obeyed(
        "bf-initial-size",
        integer(1, MOST_CAPACITY),
        () -> filters.bloomCapacity,
        value -> filters.bloomCapacity = value,
        "The items that a new Bloom filter takes before it grows.");
    group.obeyed(
        "bf-expansion-factor",
        integer(0, MOST_EXPANSION),
        () -> filters.bloomExpansion,
        value -> filters.bloomExpansion = value,
        "Each layer's capacity in a new Bloom filter, as a multiple of the last; 0 for one layer.");
  }

  private static void declareCuckoo(SettingGroup group, FilterSettings filters) {
    group.obeyed(
        "cf-initial-size",
        integer(2, MOST_CAPACITY),
        () -> filters.cuckooCapacity,
        value -> filters.cuckooCapacity = value,
        "The slots in a new cuckoo filter.");
    group.obeyed(
        "cf-bucket-size",
        integer(1, MOST_BUCKET_SLOTS),
        () -> filters.cuckooBucketSlots,
        value -> filters.cuckooBucketSlots = value,
        "The slots in a new cuckoo filter's bucket. More fill better, and give more false"
            + " positives.");
    group.obeyed(
        "cf-max-iterations",
        integer(1, MOST_MOVES),
        () -> filters.cuckooMoves,
        value -> filters.cuckooMoves = value,
        "The items that a new cuckoo filter moves to make room, before it grows.");
    group.obeyed(
        "cf-expansion-factor",
        integer(0, MOST_EXPANSION),
        () -> filters.cuckooExpansion,
        value -> filters.cuckooExpansion = value,
        "Each layer's size in a new cuckoo filter, as a multiple of the last; 0 for one layer.");
    group.obeyed(
        "cf-max-expansions",
        integer(1, 1 << 16),
        () -> filters.mostCuckooLayers,
        value -> filters.mostCuckooLayers = value,
        "A cuckoo filter with this many layers takes no more items.");
  }

  private static double parseErrorRate(String text) {
    double rate = text.matches("[0-9]*\\.?[0-9]+([eE]-?[0-9]+)?") ? Double.parseDouble(text) : 0;
    if (!FilterSettings.isErrorRate(rate)) {
      throw new SettingException("argument must be a number above 0 and below 1");
    }
    return rate;
  }
}
