package dev.larder.cache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.junit.TestLarder;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The one way in which tests get a server: the embedded Larder, or else a process of the program
/// that the system property `larder.test.server` names.
public final class TestServer implements AutoCloseable {
  static final String PROGRAM_PROPERTY = "larder.test.server";

  /// Names another program for sentinels.
  private static final String SENTINEL_PROPERTY = "larder.test.sentinel";

  private static final RedisClient CLIENT;

  private final Path folder = Scratch.folder();
  private final Supplier<Runnable> starter;
  private final int port = Scratch.port();
  private Runnable killer;
  private StatefulRedisConnection<String, String> connection;

  static {
    // The embedded server brings two native transports, and Lettuce warns unless one is ruled out.
    System.setProperty("io.lettuce.core.iouring", "false");
    CLIENT = RedisClient.create();
    CLIENT.setOptions(ClientOptions.builder().autoReconnect(false).build());
  }

  private TestServer(String configuration, String... flags) {
    String settings =
        "port %d\nbind 127.0.0.1\ndir %s\n%s\n".formatted(port, folder, configuration);
    starter = isEmbedded() ? () -> Embedded.start(settings) : () -> spawn(settings, flags);
    restart();
  }

  /// Starts a server with these lines of configuration. It saves only when told to.
  public static TestServer start(String... configuration) {
    return new TestServer("save \"\"\n" + String.join("\n", configuration));
  }

  public static TestServer startClusterNode() {
    return start("cluster-enabled yes", "cluster-port " + Scratch.port());
  }

  public static TestServer startSentinel(String primaryName, TestServer primary) {
    return new TestServer(
        "sentinel monitor %s 127.0.0.1 %d 1".formatted(primaryName, primary.port), "--sentinel");
  }

  public static boolean isEmbedded() {
    return System.getProperty(PROGRAM_PROPERTY) == null;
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

  /// The same, for a command that answers with one text.
  public String ask(String command, String... parameters) {
    return commands()
        .dispatch(
            () -> command.getBytes(UTF_8),
            new StatusOutput<>(StringCodec.UTF8),
            new CommandArgs<>(StringCodec.UTF8).addValues(parameters));
  }

  /// Ends the server as a crash would.
  public void kill() {
    killer.run();
    connection.close();
  }

  /// Starts the server again, from whatever it last saved.
  public void restart() {
    killer = starter.get();
    Eventually.passes(() -> connection = CLIENT.connect(RedisURI.create(url())));
  }

  @Override
  public void close() {
    kill();
    Scratch.delete(folder);
  }

  private Runnable spawn(String settings, String... flags) {
    Path file = Scratch.write(folder.resolve("server.conf"), settings);
    String server = System.getProperty(PROGRAM_PROPERTY);
    String program = flags.length == 0 ? server : System.getProperty(SENTINEL_PROPERTY, server);
    var command = Stream.concat(Stream.of(program, file.toString()), Stream.of(flags));
    var builder =
        new ProcessBuilder(command.toList())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    Process process = Threads.unchecked(builder::start);
    return () -> process.destroyForcibly().onExit().join();
  }

  /// A class apart, so that Java 17 never loads the server's classes.
  private static final class Embedded {
    static Runnable start(String settings) {
      return TestLarder.start(settings)::close;
    }
  }
}
