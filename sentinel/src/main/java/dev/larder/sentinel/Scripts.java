package dev.larder.sentinel;

import dev.larder.sentinel.file.Monitor;
import dev.larder.sentinel.file.SentinelFile;
import dev.larder.sentinel.watch.Event;
import dev.larder.server.config.ByteText;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Runs the programs that a file names for events, one at a time and in order.
final class Scripts implements AutoCloseable {
  private static final long LONGEST_SECONDS = 60;
  private static final int MOST_TRIES = 10;
  private static final int MOST_WAITING = 256;
  private static final int TRY_AGAIN = 1;
  private static final Set<String> ROUTINE =
      Set.of("+slave", "+reboot", "+fix-slave-config", "+convert-to-slave");

  private final SentinelFile file;
  private final Path folder;
  private final System.Logger log;
  private final BlockingQueue<List<String>> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final Thread runner =
      Thread.ofVirtual().name("larder-sentinel-scripts").unstarted(this::runAll);

  Scripts(SentinelFile file, Path folder, System.Logger log) throws IOException {
    this.file = file;
    this.folder = folder.toAbsolutePath();
    this.log = log;
    for (Monitor monitor : file.monitors()) {
      for (Map.Entry<String, Path> script : monitor.scripts().entrySet()) {
        if (!Files.isExecutable(folder.resolve(script.getValue()))) {
          throw new IOException(
              "The "
                  + script.getKey()
                  + " "
                  + script.getValue()
                  + " is missing, or not executable");
        }
      }
    }
    runner.start();
  }

  void notice(Event event, boolean leading) {
    if (!ROUTINE.contains(event.type())) {
      queue(event.shard(), Monitor.NOTIFY, List.of(event.type(), event.details()));
    }
    if (event.type().equals(Event.SWITCH)) {
      var words = new ArrayList<>(List.of(event.details().split(" ", -1)));
      words.addAll(1, List.of(leading ? "leader" : "observer", "start"));
      queue(event.shard(), Monitor.RECONFIGURE, words);
    }
  }

  @Override
  public void close() {
    runner.interrupt();
  }

  private void queue(String shard, String option, List<String> arguments) {
    Path script = file.monitor(shard).map(monitor -> monitor.scripts().get(option)).orElse(null);
    if (script != null
        && !waiting.offer(
            Stream.concat(
                    Stream.of(folder.resolve(script).toString()),
                    arguments.stream().map(ByteText::decode))
                .toList())) {
      log.log(
          Level.WARNING,
          "Too many scripts are waiting, so " + script + " is not run for " + arguments);
    }
  }

  private void runAll() {
    try {
      while (true) {
        List<String> command = waiting.take();
        for (int tries = 1; run(command) == TRY_AGAIN && tries < MOST_TRIES; tries++) {
          Thread.sleep(Duration.ofSeconds(tries));
        }
      }
    } catch (InterruptedException closing) {
      waiting.clear();
    }
  }

  private int run(List<String> command) throws InterruptedException {
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (!process.waitFor(LONGEST_SECONDS, TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
      }
      if (process.exitValue() != 0) {
        log.log(Level.WARNING, command.getFirst() + " ended with status " + process.exitValue());
      }
      return process.exitValue();
    } catch (IOException e) {
      log.log(Level.WARNING, e.getMessage());
      return -1;
    }
  }
}
