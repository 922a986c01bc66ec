package dev.larder.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A contender's running process, pinned to its cores, with persistence off.
public final class Server implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final String LOG = "log";

  /// A compiler thread's name, and its user and system time, in its `stat` file.
  private static final Pattern COMPILER_TIMES =
      Pattern.compile("\\(C[12] Compiler[^)]*\\)(?: \\S+){11} (\\d+) (\\d+)");

  private final Contender contender;
  private final Machine machine;
  private final TempFolder folder = TempFolder.create();
  private final int port;
  private final int tlsPort;
  private final Process process;
  private final Duration startTime;
  private int timedRuns;

  public Server(Contender contender, Machine machine, Map<String, String> settings) {
    this(contender, machine, "" + machine.serverCore(), settings);
  }

  /// @param cores where it may run, as `taskset` takes them
  Server(Contender contender, Machine machine, String cores, Map<String, String> settings) {
    this.contender = contender;
    this.machine = machine;
    port = machine.freePort(0);
    tlsPort = settings.containsKey("tls-cert-file") ? machine.freePort(port) : 0;
    try {
      var builder =
          new ProcessBuilder(commandLine(cores, settings))
              .directory(folder.path().toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve(LOG).toFile());
      long startedAt = System.nanoTime();
      process = builder.start();
      awaitFirstReply(startedAt);
      startTime = Duration.ofNanos(System.nanoTime() - startedAt);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /// The folder that it runs in, until it is closed.
  public Path folder() {
    return folder.path();
  }

  public Contender contender() {
    return contender;
  }

  /// From starting the process to its first reply.
  public Duration startTime() {
    return startTime;
  }

  /// Calls a command that must not fail.
  public Reply call(String... words) {
    try (var client = new RespClient(port)) {
      Reply reply = client.call(words);
      if (reply.isError()) {
        throw failure("answered " + String.join(" ", words) + " with " + reply);
      }
      return reply;
    }
  }

  public boolean knows(String command) {
    return !call("COMMAND", "INFO", command).asList().getFirst().isNull();
  }

  public long keyCount() {
    return call("DBSIZE").asLong();
  }

  /// A whole number in `INFO`.
  public long info(String field) {
    return numberAfter(field + ":", call("INFO").asText());
  }

  public long residentBytes() {
    return statusBytes("VmRSS:");
  }

  /// Makes the present resident size the peak.
  public void forgetPeak() {
    try {
      Files.writeString(Path.of("/proc", "" + process.pid(), "clear_refs"), "5");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long peakResidentBytes() {
    return statusBytes("VmHWM:");
  }

  /// Runs a load that writes the same data to every server.
  public LoadResult fill(Load load) {
    return LoadResult.parse(new String(execute(load), UTF_8));
  }

  /// Runs a load whose requests differ from those of this server's earlier runs.
  public LoadResult run(Load load, Duration time) {
    return fill(load.lasting(time).with("-S" + ++timedRuns));
  }

  /// The replies to a load's first scripts, which are the same requests on every server.
  public List<Reply> sample(Load load, int scripts) {
    var in = new ByteArrayInputStream(execute(load.connections(1).times(scripts).with("-r")));
    var replies = new ArrayList<Reply>();
    try {
      while (in.available() > 0) {
        replies.add(Reply.read(in));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return replies;
  }

  /// Ends the run unless the scenario did to this server what it meant to.
  public void require(boolean condition, String otherwise) {
    if (!condition) {
      throw failure(otherwise);
    }
  }

  /// The CPU time of a JVM's compiler threads, in the kernel's ticks. Other servers have none.
  long compilerTicks() {
    try (var threads = Files.list(Path.of("/proc", "" + process.pid(), "task"))) {
      return threads.mapToLong(Server::compilerTicks).sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long compilerTicks(Path thread) {
    try {
      Matcher times = COMPILER_TIMES.matcher(Files.readString(thread.resolve("stat")));
      return times.find() ? Long.parseLong(times.group(1)) + Long.parseLong(times.group(2)) : 0;
    } catch (IOException ended) {
      return 0;
    }
  }

  void freeze() {
    signal("STOP");
  }

  void thaw() {
    signal("CONT");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    folder.close();
  }

  private List<String> commandLine(String cores, Map<String, String> settings) {
    var all = new TreeMap<>(Map.of("bind", "127.0.0.1", "save", "", "appendonly", "no"));
    all.put("port", "" + port);
    if (tlsPort != 0) {
      all.put("tls-port", "" + tlsPort);
    }
    all.putAll(settings);
    all.putAll(contender.settings());
    var line = new ArrayList<>(List.of("taskset", "-c", cores));
    line.add(contender.program().toString());
    all.forEach((name, value) -> line.addAll(List.of("--" + name, value)));
    return line;
  }

  private void awaitFirstReply(long startedAt) {
    while (!answers(startedAt)) {
      if (!process.isAlive() || System.nanoTime() - startedAt > START_LIMIT.toNanos()) {
        BenchFailure failure = failure("did not start");
        close();
        throw failure;
      }
      Machine.sleep(Duration.ofMillis(1));
    }
  }

  /// A server that is loading is asked on one connection, and more seldom as time passes, so that
  /// the asking does not slow it.
  private boolean answers(long startedAt) {
    try (var client = new RespClient(port)) {
      while (client.call("PING").isError()) {
        Duration waited = Duration.ofNanos(System.nanoTime() - startedAt);
        if (waited.compareTo(START_LIMIT) > 0) {
          return false;
        }
        Machine.sleep(waited.dividedBy(200));
      }
      return true;
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  private byte[] execute(Load load) {
    var command = new ArrayList<String>();
    command.add(machine.checkout().resolve("scripts/load").toString());
    command.addAll(List.of("-p" + (load.isOverTls() ? tlsPort : port), "-s" + process.pid()));
    command.addAll(load.arguments(folder.path()));
    try {
      return Programs.output(command);
    } catch (BenchFailure e) {
      throw failure("failed under load. " + e.getMessage());
    }
  }

  private void signal(String name) {
    require(process.isAlive(), "has died");
    Programs.signal(process, name);
  }

  private long statusBytes(String label) {
    return 1024 * numberAfter(label, read(Path.of("/proc", "" + process.pid(), "status")));
  }

  private long numberAfter(String label, String lines) {
    return lines
        .lines()
        .filter(line -> line.startsWith(label))
        .map(line -> Long.parseLong(line.replaceAll("^.*:\\s*(\\d+).*$", "$1")))
        .findFirst()
        .orElseThrow(() -> failure("does not report " + label));
  }

  private BenchFailure failure(String what) {
    List<String> log = read(folder.resolve(LOG)).lines().toList();
    String tail = String.join("\n", log.subList(Math.max(0, log.size() - 10), log.size()));
    return new BenchFailure(contender.name() + " " + what + "\nIts log ends:\n" + tail);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
