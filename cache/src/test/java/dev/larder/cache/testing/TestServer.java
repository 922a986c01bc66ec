package dev.larder.cache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandArgs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// The one way in which tests get a server: today a process of the program that the system property
/// `larder.test.server` names.
public final class TestServer implements AutoCloseable {
  private static final RedisClient CLIENT = RedisClient.create();

  private final Path folder = Scratch.folder();
  private final List<String> arguments;
  private final int port = Scratch.port();
  private Process process;
  private StatefulRedisConnection<String, String> connection;

  static {
    CLIENT.setOptions(ClientOptions.builder().autoReconnect(false).build());
  }

  private TestServer(String configuration, String... flags) {
    Path file =
        Scratch.write(
            folder.resolve("server.conf"),
            "port %d\nbind 127.0.0.1\ndir %s\n%s\n".formatted(port, folder, configuration));
    String program =
        requireNonNull(
            System.getProperty("larder.test.server"), "Run this test with scripts/test-library");
    arguments = Stream.concat(Stream.of(program, file.toString()), Stream.of(flags)).toList();
    restart();
  }

  /// Starts a server with these lines of configuration. It saves only when told to.
  public static TestServer start(String... configuration) {
    return new TestServer(
        "save \"\"\nrepl-diskless-sync-delay 0\n" + String.join("\n", configuration));
  }

  public static TestServer startClusterNode() {
    return start("cluster-enabled yes", "cluster-port " + Scratch.port());
  }

  public static TestServer startSentinel(String primaryName, TestServer primary) {
    return new TestServer(
        "sentinel monitor %s 127.0.0.1 %d 1".formatted(primaryName, primary.port), "--sentinel");
  }

  public int port() {
    return port;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  public RedisCommands<String, String> commands() {
    return connection.sync();
  }

  /// Sends a command that Lettuce has no method for.
  public void call(String command, String... parameters) {

    commands()
        .dispatch(
            () -> command.getBytes(UTF_8),
            new ArrayOutput<>(StringCodec.UTF8),
            new CommandArgs<>(StringCodec.UTF8).addValues(parameters));
  }

  /// Ends the server as a crash would.
  public void kill() {
    process.destroyForcibly().onExit().join();
    connection.close();
  }

  /// Starts the server again, from whatever it last saved.
  public void restart() {
    try {
      process =
          new ProcessBuilder(arguments)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Eventually.passes(() -> connection = CLIENT.connect(RedisURI.create(url())));
  }

  @Override
  public void close() {
    kill();
    Scratch.delete(folder);
  }
}
