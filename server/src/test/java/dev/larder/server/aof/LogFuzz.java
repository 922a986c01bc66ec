package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.fuzz.FuzzTarget;
import dev.larder.engine.fuzz.FuzzedEngine;
import dev.larder.engine.snapshot.Samples;
import dev.larder.resp.RespClient;
import dev.larder.resp.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// A log's commands. They run or are refused with an offset, and a tear is gone once it is cut off.
public final class LogFuzz implements FuzzTarget {
  /// Long inputs would leave the fuzzer few tries.
  private static final int COMMANDS_PER_SEED = 5;

  private final FuzzedEngine larder = new FuzzedEngine();
  private final Path file;

  public LogFuzz(Path folder) {
    file = folder.resolve("log");
  }

  @Override
  public List<String> seeds() {
    List<String> transaction = List.of("SELECT 1", "MULTI", "INCR n", "SET a 1 PXAT 9", "EXEC");
    return Stream.of(transaction, Samples.commands(1), Samples.fieldDeadlines(), Samples.filters())
        .flatMap(lines -> lines.stream().gather(Gatherers.windowFixed(COMMANDS_PER_SEED)))
        .map(
            lines ->
                lines.stream()
                    .map(line -> RespClient.encode(Words.split(line).orElseThrow()))
                    .collect(Collectors.joining("", "#TS:1893456000\r\n", "")))
        .toList();
  }

  @Override
  public boolean accepts(String input) throws IOException {
    int wholeBytes;
    try (Replay replay = open(input, true)) {
      while (replay.loadSome()) {}
      wholeBytes = Math.toIntExact(replay.position());
    } catch (IOException e) {
      assertThat(e).hasMessageContaining(": at byte ");
      return false;
    } finally {
      larder.reset();
    }
    try (Replay replay = open(input.substring(0, wholeBytes), false)) {
      while (replay.loadSome()) {}
      assertThat(replay.isTorn()).as("torn after the cut").isFalse();
    }
    return true;
  }

  @Override
  public void close() {
    larder.close();
  }

  private Replay open(String log, boolean running) throws IOException {
    return new Replay(larder.engine, Files.writeString(file, log, ISO_8859_1), 0, running);
  }
}
