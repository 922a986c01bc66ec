package dev.larder.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.ConfigFile;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A server for tests, on a free port of the loopback interface. [EmbeddedLarder] provides one; a
/// test that needs more starts them with [#start].
public final class TestLarder implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final RunningClock clock = new RunningClock();
  private final Arguments settings;
  private final String password;
  private final int port;
  private @Nullable LarderServer server;
  private Runnable restoreSettings = () -> {};

  private TestLarder(String... lines) {
    var file = new ConfigFile().read("settings", ByteText.encode(String.join("\n", lines)));
    settings = new Arguments(Optional.empty(), file.directives());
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
    return new TestLarder(settings);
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
    stop();
  }

  synchronized void beginTest() {
    reviveIfStopped();
    server().clear();
    restoreSettings = server().rememberSettings();
  }

  synchronized void endTest() {
    clock.reset();
    reviveIfStopped();
    restoreSettings.run();
  }

  /// `SHUTDOWN` stops a server too.
  private void reviveIfStopped() {
    if (server == null || server.isClosed()) {
      restart();
    }
  }

  /// It saves no snapshot unless asked to, which a later test would then load.
  private LarderServer.Builder builder() {
    return LarderServer.builder()
        .port(0)
        .clock(clock)
        .set("bind", HOST)
        .set("save", "")
        .set("loglevel", "warning")
        .arguments(settings);
  }
}
