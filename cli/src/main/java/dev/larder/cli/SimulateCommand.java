package dev.larder.cli;

import static java.util.Objects.requireNonNullElse;

import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.server.config.FileErrors;
import dev.larder.simulator.Chart;
import dev.larder.simulator.Comparison;
import dev.larder.simulator.Trace;
import dev.larder.simulator.TraceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `larder simulate`.
@Command(
    name = "simulate",
    sortOptions = false,
    description =
        "Plays a trace through Larder's eviction at several sizes, beside exact LRU and the"
            + " optimum.")
final class SimulateCommand implements Callable<Integer> {
  private static final Pattern SIZE = Pattern.compile("[1-9][0-9]{0,8}|[0-9]{1,3}(\\.[0-9]+)?%");

  @Parameters(
      paramLabel = "TRACE",
      description = "A file with one key to a line, or the output of MONITOR; plain, .gz or .xz.")
  Path file = Path.of("");

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "SIZE",
      defaultValue = "1%,2%,5%,10%,20%,50%",
      description = "Numbers of entries, or shares of the trace's keys (1%% to 50%%).")
  List<String> sizes = new ArrayList<>();

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Where to write the chart (NAME-hit-ratio.svg, in the current folder).")
  @Nullable Path chart;

  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() {
    for (String size : sizes) {
      if (!SIZE.matcher(size).matches()) {
        throw new IllegalArgumentException(
            "--sizes takes numbers of entries or percentages, such as 1000,20%, not '"
                + size
                + "'");
      }
    }
    Trace trace = TraceFile.read(file);
    List<Integer> entries =
        sizes.stream().map(size -> entries(size, trace)).distinct().sorted().toList();
    // A trace has no lifetimes, so the other policies would evict nothing.
    List<EvictionPolicy> policies =
        Stream.of(EvictionPolicy.values())
            .filter(policy -> policy.label().startsWith("allkeys"))
            .toList();
    Comparison comparison = Comparison.of(trace, entries, policies);
    System.out.println(comparison.table());
    write(
        Chart.of(comparison), requireNonNullElse(chart, Path.of(trace.name() + "-hit-ratio.svg")));
    return 0;
  }

  private static int entries(String size, Trace trace) {
    return size.endsWith("%")
        ? trace.entriesFor(Double.parseDouble(size.replace("%", "")))
        : Integer.parseInt(size);
  }

  private void write(String svg, Path target) {
    try {
      if (Files.exists(target) && Files.isSameFile(target, file)) {
        throw new IllegalArgumentException("--chart names the trace itself");
      }
      Files.writeString(target, svg);
      System.err.println("\nThe chart is in " + target);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + target + ": " + FileErrors.reason(e), e);
    }
  }
}
