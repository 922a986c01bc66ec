package dev.larder.engine.stats;

import dev.larder.engine.command.Command;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.info.Rate;
import dev.larder.engine.settings.EngineSettings;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Counts since the start, or the last reset.
public final class CommandStats {
  /// Scripts make up their own error codes, so there could be no end of them.
  private static final int MOST_ERROR_CODES = 128;

  private static final int LONGEST_ERROR_CODE = 32;

  private final IdentityHashMap<Command, Tally> tallies = new IdentityHashMap<>(512);
  private final Map<String, Long> errorsByCode = new TreeMap<>();
  private final EngineSettings settings;
  private long commands;
  private long errors;
  private long peakMemoryBytes;

  public CommandStats(EngineSettings settings) {
    this.settings = settings;
  }

  public Tally of(Command command) {
    Tally tally = tallies.get(command);
    return tally != null ? tally : newTally(command);
  }

  public void countCall(Tally tally) {
    commands++;
    tally.calls++;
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
    commands = 0;
    errors = 0;
    peakMemoryBytes = 0;
    errorsByCode.clear();
    tallies.values().forEach(Tally::reset);
  }

  public void addTo(Info info) {
    Rate rate = info.rateOf(() -> commands);
    info.add(
        InfoSection.STATS,
        fields -> {
          fields.put("total_commands_processed", commands);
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

  private Tally newTally(Command command) {
    var tally = new Tally(settings);
    tallies.put(command, tally);
    return tally;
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
