package dev.larder.engine.stats;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.stats.Stalls.History;
import dev.larder.engine.stats.Stalls.Sample;
import dev.larder.resp.RespWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/// `LATENCY` and its subcommands.
public final class LatencyCommands {
  private static final BytesArg EVENT = Arg.string("event");
  private static final BytesArg COMMAND = Arg.string("command");
  private static final long FIRST_BUCKET_NANOS = 1024;
  private static final int GRAPH_ROWS = 4;

  private final Stalls stalls;
  private final CommandStats stats;

  public LatencyCommands(Stalls stalls, CommandStats stats) {
    this.stalls = stalls;
    this.stats = stats;
  }

  public List<Command> all() {
    return List.of(
        Command.named("LATENCY")
            .since("2.8.13")
            .complexity("Depends on the subcommand")
            .summary("Reports stalls, and how long commands take.")
            .subcommands(
                subcommand("DOCTOR").summary("Sums up the stalls in words.").handler(this::doctor),
                subcommand("GRAPH")
                    .args(EVENT)
                    .summary("Draws an event's latest stalls.")
                    .handler(this::graph),
                subcommand("HISTOGRAM")
                    .args(optional(repeated(COMMAND)))
                    .since("7.0.0")
                    .complexity("O(commands)")
                    .summary("Counts each command's calls by how long they took, cumulatively.")
                    .handler(this::histogram),
                subcommand("HISTORY")
                    .args(EVENT)
                    .summary("Gives the time and the milliseconds of an event's latest stalls.")
                    .handler(this::history),
                subcommand("LATEST")
                    .summary("Gives each event's latest stall, and its longest.")
                    .handler(this::latest),
                subcommand("RESET")
                    .args(optional(repeated(EVENT)))
                    .summary("Forgets the stalls of the given events, or of all.")
                    .handler(this::reset))
            .container());
  }

  private static CommandBuilder subcommand(String word) {
    return Command.named("LATENCY " + word)
        .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
        .since("2.8.13")
        .complexity("O(1)");
  }

  private void doctor(Call call) {
    var report = new StringBuilder();
    stalls.byEvent.forEach((event, history) -> report.append(summary(event, history)));
    if (!report.isEmpty()) {
      report.append(
          "SLOWLOG GET names the slow commands. A pause of the JVM counts against whatever was"
              + " running.\n");
    } else if (stalls.isWatching()) {
      report.append("Nothing has reached latency-monitor-threshold.\n");
    } else {
      report.append(
          "Stalls are not recorded. To start: CONFIG SET latency-monitor-threshold"
              + " <milliseconds>\n");
    }
    call.reply().verbatim(report.toString());
  }

  private void graph(Call call) {
    String event = call.get(EVENT).text();
    History history = stalls.byEvent.get(event);
    if (history == null) {
      throw new CommandException("No samples available for event '" + event + "'");
    }
    var graph = new StringBuilder(summary(event, history));
    long highest = spread(history).getMax();
    for (int row = GRAPH_ROWS - 1; row >= 0; row--) {
      for (Sample sample : history.samples) {
        graph.append(sample.millis() * GRAPH_ROWS > row * highest ? '#' : ' ');
      }
      graph.append('\n');
    }
    call.reply().verbatim(graph.toString());
  }

  private static String summary(String event, History history) {
    LongSummaryStatistics spread = spread(history);
    return event
        + " - high "
        + spread.getMax()
        + " ms, low "
        + spread.getMin()
        + " ms (all time high "
        + history.longestMillis
        + " ms)\n";
  }

  private static LongSummaryStatistics spread(History history) {
    return history.samples.stream().mapToLong(Sample::millis).summaryStatistics();
  }

  private void histogram(Call call) {
    Map<String, Tally> tallies = stats.settled();
    tallies.values().removeIf(tally -> tally.durations.count() == 0);
    var shown = new LinkedHashMap<>(call.has(COMMAND) ? Map.of() : tallies);
    for (int i = 0; i < call.count(COMMAND); i++) {
      String wanted = call.get(COMMAND, i).text().toLowerCase(Locale.ROOT);
      tallies.forEach(
          (name, tally) -> {
            if (name.equals(wanted) || name.startsWith(wanted + "|")) {
              shown.put(name, tally);
            }
          });
    }
    call.reply().map(shown.size());
    shown.forEach(
        (name, tally) -> {
          call.reply().bulk(name);
          writeHistogram(call.reply(), tally.durations);
        });
  }

  private static void writeHistogram(RespWriter reply, Histogram durations) {
    var callsByMicros = new TreeMap<Long, Long>();
    long reached = 0;
    for (long nanos = FIRST_BUCKET_NANOS; reached < durations.count(); nanos *= 2) {
      if (durations.countBelow(nanos) > reached) {
        reached = durations.countBelow(nanos);
        callsByMicros.put(nanos / 1000, reached);
      }
    }
    reply.map(2);
    reply.bulk("calls");
    reply.integer(durations.count());
    reply.bulk("histogram_usec");
    reply.map(callsByMicros.size());
    callsByMicros.forEach(
        (micros, calls) -> {
          reply.integer(micros);
          reply.integer(calls);
        });
  }

  private void history(Call call) {
    History history = stalls.byEvent.getOrDefault(call.get(EVENT).text(), new History());
    call.reply().array(history.samples.size());
    for (Sample sample : history.samples) {
      call.reply().array(2);
      call.reply().integer(sample.unixSeconds());
      call.reply().integer(sample.millis());
    }
  }

  private void latest(Call call) {
    RespWriter reply = call.reply();
    reply.array(stalls.byEvent.size());
    stalls.byEvent.forEach(
        (event, history) -> {
          reply.array(4);
          reply.bulk(event);
          reply.integer(history.samples.getLast().unixSeconds());
          reply.integer(history.samples.getLast().millis());
          reply.integer(history.longestMillis);
        });
  }

  private void reset(Call call) {
    int before = stalls.byEvent.size();
    if (!call.has(EVENT)) {
      stalls.byEvent.clear();
    }
    for (int i = 0; i < call.count(EVENT); i++) {
      stalls.byEvent.remove(call.get(EVENT, i).text());
    }
    call.reply().integer(before - stalls.byEvent.size());
  }
}
