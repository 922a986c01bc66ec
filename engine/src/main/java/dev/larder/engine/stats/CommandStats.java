package dev.larder.engine.stats;

import dev.larder.engine.command.Command;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.info.Rate;
import dev.larder.engine.settings.EngineSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Counts since the start, or the last reset.
public final class CommandStats {
  /// Scripts make up their own error codes, so there could be no end of them.
  private static final int MOST_ERROR_CODES = 128;

  private static final int LONGEST_ERROR_CODE = 32;

  private static final int RECENT = 2048;

  private final Map<Command, Tally> tallies = new HashMap<>();

  /// By the hash of the name. It spares nearly every request a look in the map.
  private final @Nullable Tally[] recent = new Tally[RECENT];

  private final Map<String, Long> errorsByCode = new TreeMap<>();
  private final EngineSettings settings;

  private long errors;
  private long peakMemoryBytes;

  public CommandStats(EngineSettings settings) {
    this.settings = settings;
  }

  @SuppressWarnings("ReferenceEquality")
  public Tally of(Command command) {
    Tally tally = recent[command.nameHash() & (RECENT - 1)];
    return tally != null && tally.command == command ? tally : find(command);
  }

  /// Counts an error reply, which starts with its code.
  public void countError(String reply) {
    errors++;
    int space = reply.indexOf(' ');
    String code = space > 0 && space <= LONGEST_ERROR_CODE ? reply.substring(0, space) : "ERR";
    if (errorsByCode.size() < MOST_ERROR_CODES || errorsByCode.containsKey(code)) {
      errorsByCode.merge(code, 1L, Long::sum);
    }
  }

  public void noteMemory(long usedBytes) {
    peakMemoryBytes = Math.max(peakMemoryBytes, usedBytes);
  }

  public long errors() {
    return errors;
  }

  /// The most memory in use at the end of any batch.
  public long peakMemoryBytes() {
    return peakMemoryBytes;
  }

  public void reset() {

    errors = 0;
    peakMemoryBytes = 0;
    errorsByCode.clear();
    tallies.values().forEach(Tally::reset);
  }

  public void addTo(Info info) {
    Rate rate = info.rateOf(this::calls);
    info.add(
        InfoSection.STATS,
        fields -> {
          fields.put("total_commands_processed", calls());
          fields.put("instantaneous_ops_per_sec", Math.round(rate.perSecond()));
          fields.put("total_error_replies", errors);
        });
    info.add(InfoSection.COMMANDSTATS, this::describeCalls);
    info.add(InfoSection.ERRORSTATS, this::describeErrors);
    info.add(InfoSection.LATENCYSTATS, this::describePercentiles);
  }

  /// The tallies of the commands that have been called, by name and up to date.
  Map<String, Tally> settled() {
    var byName = new TreeMap<String, Tally>();
    tallies.forEach(
        (command, tally) -> {
          if (!tally.isEmpty()) {
            tally.settle();
            byName.put(command.name(), tally);
          }
        });
    return byName;
  }

  private Tally find(Command command) {
    Tally tally = tallies.computeIfAbsent(command, _ -> new Tally(command, settings));
    recent[command.nameHash() & (RECENT - 1)] = tally;
    return tally;
  }

  public long calls() {
    return tallies.values().stream().mapToLong(tally -> tally.calls).sum();
  }

  private void describeCalls(Fields fields) {
    settled().forEach((name, tally) -> fields.put("cmdstat_" + name, tally.describe()));
  }

  private void describeErrors(Fields fields) {
    errorsByCode.forEach(
        (code, count) ->
            fields.put("errorstat_" + code.replaceAll("[#:\r\n]", "_"), "count=" + count));
  }

  private void describePercentiles(Fields fields) {
    settled()
        .forEach(
            (name, tally) -> {
              if (settings.latencyTracking && tally.durations.count() > 0) {
                fields.put(
                    "latency_percentiles_usec_" + name,
                    settings.latencyPercentiles.stream()
                        .map(percent -> percentile(tally.durations, percent))
                        .collect(Collectors.joining(",")));
              }
            });
  }

  private static String percentile(Histogram nanos, String percent) {
    return "p"
        + percent
        + "="
        + Fields.decimal(nanos.percentile(Double.parseDouble(percent)) / 1000.0, 3);
  }
}
