package dev.larder.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.ConfigFile;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A server for tests, on a free port of the loopback interface. [EmbeddedLarder] provides one; a
/// test that needs more starts them with [#start].
public final class TestLarder implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final RunningClock clock;
  private final List<TestLarder> replicas = new CopyOnWriteArrayList<>();
  private final UnaryOperator<LarderServer.Builder> role;
  private final Arguments settings;
  private final String password;
  private final int port;
  private @Nullable LarderServer server;
  private Runnable restoreSettings = () -> {};

  private TestLarder(
      RunningClock clock, Arguments settings, UnaryOperator<LarderServer.Builder> role) {
    this.clock = clock;
    this.settings = settings;
    this.role = role;
    LarderServer.Builder builder = builder();
    password = builder.get("requirepass");
    server = builder.start();
    port = server.port();
  }

  /// Starts a server, for the caller to close.
  ///
  /// @param settings lines as redis.conf has them
  /// @throws IllegalArgumentException that names a line that is wrong
  public static TestLarder start(String... settings) {
    var file = new ConfigFile().read("settings", ByteText.encode(String.join("\n", settings)));
    return new TestLarder(
        new RunningClock(), new Arguments(Optional.empty(), file.directives()), builder -> builder);
  }

  /// As [#start], with [replicas][#replicas] that have caught up, and are closed with it.
  public static TestLarder startWithReplicas(int count, String... settings) {
    if (count < 0) {
      throw new IllegalArgumentException("replicas (" + count + ") is negative");
    }
    TestLarder primary = start(settings);
    try {
      while (primary.replicas.size() < count) {
        primary.replicas.add(new TestLarder(primary.clock, primary.settings, primary::lead));
      }
      primary.awaitReplicas();
      return primary;
    } catch (RuntimeException e) {
      primary.close();
      throw e;
    }
  }

  /// The servers that were started to follow this one. They have its settings and its clock.
  public List<TestLarder> replicas() {
    return List.copyOf(replicas);
  }

  /// Waits until the replicas that are running have every write so far.
  ///
  /// @throws IllegalStateException if that takes over a minute
  public void awaitReplicas() {
    int running = (int) replicas.stream().filter(TestLarder::isRunning).count();
    if (!server().awaitReplicas(running, PATIENCE)) {
      throw new IllegalStateException("Not every replica has caught up within a minute");
    }
  }

  public String host() {
    return HOST;
  }

  public int port() {
    return port;
  }

  /// Such as `redis://127.0.0.1:41234`, with the password if `requirepass` was given.
  public String url() {
    String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
    return "redis://" + (password.isEmpty() ? "" : "default:" + encoded + "@") + HOST + ":" + port;
  }

  /// The server's clock, which runs as the system's does but for [#advance].
  public InstantSource clock() {
    return clock;
  }

  /// Moves the server's clock on. When this returns, the keys that fell due have expired and the
  /// blocked commands that fell due have timed out.
  public synchronized void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("duration (" + duration + ") is negative");
    }
    clock.advance(duration);
    if (server != null) {
      server.catchUp();
    }
    replicas.forEach(replica -> replica.advance(Duration.ZERO));
  }

  /// Closes every client's connection. The data stays, and clients may connect again at once.
  public synchronized void dropConnections() {
    server().dropConnections();
  }

  /// Begins an outage: connections are closed, and new ones refused until [#restart].
  public synchronized void stop() {
    if (server != null) {
      server.close();
      server = null;
    }
    restoreSettings = () -> {};
  }

  /// Starts a new server on the same port with the first one's settings, after stopping any that
  /// runs.
  public synchronized void restart() {
    stop();
    server = builder().port(port).start();
  }

  /// The server that is running.
  ///
  /// @throws IllegalStateException between [#stop] and [#restart]
  public synchronized LarderServer server() {
    if (server == null) {
      throw new IllegalStateException("The server is stopped. Call restart() first.");
    }
    return server;
  }

  @Override
  public void close() {
    replicas.forEach(TestLarder::close);
    stop();
  }

  synchronized void beginTest() {
    reviveIfStopped();
    replicas.forEach(TestLarder::beginTest);
    server().clear();
    awaitReplicas();
    restoreSettings = server().rememberSettings();
  }

  synchronized void endTest() {
    clock.reset();
    reviveIfStopped();
    restoreSettings.run();
    replicas.forEach(TestLarder::endTest);
  }

  /// `SHUTDOWN` stops a server too.
  private synchronized boolean isRunning() {
    return server != null && !server.isClosing();
  }

  /// Makes another server a replica of this one, without the files and ports that this one has.
  private LarderServer.Builder lead(LarderServer.Builder replica) {
    return replica
        .port(0)
        .set("tls-port", "0")
        .set("console-port", "0")
        .set("unixsocket", "")
        .set("pidfile", "")
        .set("save", "")
        .set("appendonly", "no")
        .set("masterauth", password)
        .replicaOf(HOST, port);
  }

  private void reviveIfStopped() {
    if (!isRunning()) {
      restart();
    }
  }

  /// It saves no snapshot unless asked to, which a later test would then load.
  private LarderServer.Builder builder() {
    return role.apply(
        LarderServer.builder()
            .port(0)
            .clock(clock)
            .set("bind", HOST)
            .set("save", "")
            .set("loglevel", "warning")
            .arguments(settings));
  }
}
