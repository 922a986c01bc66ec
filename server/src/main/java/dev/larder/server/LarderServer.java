package dev.larder.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.larder.engine.Engine;
import dev.larder.engine.acl.User;
import dev.larder.engine.client.Session;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.ConfigFile;
import dev.larder.server.config.Directive;
import dev.larder.server.disk.Disk;
import dev.larder.server.process.Guest;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A Larder server inside this JVM.
///
/// ```java
/// try (var server = LarderServer.builder().port(0).maxMemory(64 << 20).start()) {
///   connect("redis://localhost:" + server.port());
/// }
/// ```
@SuppressWarnings("InvalidBlockTag") // Javadoc allows @hidden on methods too.
public final class LarderServer implements AutoCloseable {
  private final Lifecycle lifecycle;
  private final Parts parts;

  private LarderServer(Builder builder) {
    System.Logger log = requireNonNullElseGet(builder.log, () -> System.getLogger("dev.larder"));
    var surroundings = new Parts.Surroundings(builder.clock, builder.disk, log);
    lifecycle = new Lifecycle(builder.settings, surroundings, builder.guest);
    parts = lifecycle.parts();
  }

  public static Builder builder() {
    return new Builder();
  }

  /// The TCP port that the server listens on, or 0 if there is none.
  public int port() {
    return parts.settings.server().port;
  }

  /// The port for TLS, or 0 if there is none.
  public int tlsPort() {
    return parts.settings.server().tls.port;
  }

  /// The HTTP port of the console, or 0 if there is none.
  public int consolePort() {
    return parts.settings.server().console.port;
  }

  /// The TCP addresses and the Unix socket that the server listens on.
  public List<SocketAddress> addresses() {
    return parts.network.addresses();
  }

  /// The server's log, which follows `loglevel` and `logfile`.
  public System.Logger log() {
    return parts.log;
  }

  /// Does now the work that has fallen due, such as expiry and time-outs. It is for after a jump of
  /// the [clock][Builder#clock], which the server would otherwise notice within a moment.
  public void catchUp() {
    while (lifecycle.underLock(parts.engine::upkeep) == 0) {
      Thread.onSpinWait();
    }
  }

  /// Waits until so many replicas have run every write so far, as `WAIT` does for one client's.
  /// Tells whether they did in time.
  public boolean awaitReplicas(int count, Duration timeout) {
    return parts.replication.awaitReplicas(count, timeout);
  }

  /// Closes every client's connection.
  public void dropConnections() {
    change(() -> List.copyOf(parts.engine.sessions().all()).forEach(Session::kill));
  }

  /// Removes every key, ends a `CLIENT PAUSE`, and empties the statistics and the logs that clients
  /// can read.
  public void clear() {
    change(
        () -> {
          parts.engine.clear();
          parts.resetStatistics();
        });
  }

  /// Returns what brings back the present settings and users, whatever clients have changed by
  /// then.
  ///
  /// @hidden Not API: it is for Larder's other modules.
  public Runnable rememberSettings() {
    Runnable restore = lifecycle.underLock(parts.settings.configuration()::remember);
    List<User> users = lifecycle.underLock(parts.engine.access().users()::all);
    return () ->
        change(
            () -> {
              restore.run();
              parts.engine.access().users().replaceAll(users);
            });
  }

  /// Whether it has been told to stop, and runs no more commands.
  public boolean isClosing() {
    return lifecycle.isClosing();
  }

  public boolean isClosed() {
    return lifecycle.isClosed();
  }

  /// Waits until the server has been closed, and returns false if a fault made it stop.
  public boolean awaitClose() {
    return lifecycle.awaitClose();
  }

  /// Does what the setting `shutdown-on-sigterm` or `shutdown-on-sigint` says, and tells whether
  /// the server is closed. If a save fails it goes on, so that the data is not lost.
  ///
  /// @hidden Not API: it is for Larder's other modules.
  public boolean closeAsOnSignal(boolean sigint) {
    return lifecycle.closeAsOnSignal(sigint);
  }

  /// Saves if there are save points, closes every connection, ends every thread, and frees all
  /// memory.
  ///
  /// @throws UncheckedIOException if the save failed. The server is closed even so.
  @Override
  public void close() {
    lifecycle.close();
  }

  Engine engine() {
    return parts.engine;
  }

  void change(Runnable action) {
    lifecycle.underLock(
        () -> {
          action.run();
          return true;
        });
  }

  /// Collects a server's settings. It starts one server.
  public static final class Builder {
    private final Settings settings = new Settings();
    private InstantSource clock = InstantSource.system();
    private Disk disk = Disk.SYSTEM;
    private Optional<Guest> guest = Optional.empty();
    private System.@Nullable Logger log;

    private Builder() {}

    /// The TCP port, 6379 by default. With 0 the system picks a free one.
    public Builder port(int port) {
      settings.server().port = chosen(port);
      return this;
    }

    /// Adds a port for TLS, which needs the `tls-*` settings. With 0 the system picks a free one.
    public Builder tlsPort(int port) {
      settings.server().tls.port = chosen(port);
      return this;
    }

    /// Serves the console, `/metrics` and `/health` on a port. With 0 the system picks a free one.
    public Builder consolePort(int port) {
      settings.server().console.port = chosen(port);
      return this;
    }

    private static int chosen(int port) {
      if (port < 0 || port > 0xFFFF) {
        throw new IllegalArgumentException("port (" + port + ") is not between 0 and 65535");
      }
      return port == 0 ? ServerSettings.ANY_PORT : port;
    }

    /// The most memory that data may take; 0, the default, for no limit.
    public Builder maxMemory(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException(
            "maxMemory (" + bytes + ") is negative. Use 0 for no limit.");
      }
      return set("maxmemory", Long.toString(bytes));
    }

    /// The folder for the server's snapshot, which it loads at the start and saves as `save` says.
    /// Without one, given here or as the setting `dir`, it reads and writes none.
    public Builder dir(Path folder) {
      if (!Files.isDirectory(folder)) {
        throw new IllegalArgumentException("dir (" + folder + ") is not a folder");
      }
      settings.server().dir = folder.toAbsolutePath();
      settings.snapshots().folderGiven = true;
      return this;
    }

    /// Keeps a log of every write in the [folder][#dir], so that a crash loses none. The setting
    /// `appendfsync` says how much a loss of power may.
    public Builder appendOnly() {
      return set("appendonly", "yes");
    }

    /// Makes it a replica of another server. It starts at once, and syncs in the background.
    public Builder replicaOf(String host, int port) {
      return set("replicaof", host + " " + port);
    }

    /// The clock for deadlines, idle times and time-outs. The server's threads read it.
    public Builder clock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /// Where the server logs unless it has a `logfile`; by default the system logger `dev.larder`.
    public Builder log(System.Logger log) {
      this.log = requireNonNull(log);
      return this;
    }

    /// Gives any setting, by its name and with its value as `CONFIG SET` takes them.
    ///
    /// @throws IllegalArgumentException if there is no such setting, or it cannot take the value
    public Builder set(String name, String value) {
      var directive =
          new Directive("LarderServer.Builder", 0, name, List.of(ByteText.encode(value)));
      settings.configuration().load(List.of(directive));
      return this;
    }

    /// Reads a redis.conf, which `CONFIG REWRITE` then updates. Later calls override its settings.
    ///
    /// @throws IllegalArgumentException that names the file and line of what is wrong
    public Builder configFile(Path file) {
      return arguments(new Arguments(Optional.of(file), new ConfigFile().read(file).directives()));
    }

    /// Takes the file and the options of a command line.
    ///
    /// @hidden Not API: it is for Larder's other modules.
    public Builder arguments(Arguments arguments) {
      settings.configuration().load(arguments);
      return this;
    }

    /// A setting's value so far, as `CONFIG GET` would show it.
    public String get(String name) {
      return ByteText.decode(settings.configuration().get(name).text());
    }

    /// Lends the server to another program, as `larder sentinel` does. It then keeps no data.
    ///
    /// @hidden Not API: it is for Larder's other modules.
    public Builder guest(Guest program) {
      guest = Optional.of(program);
      settings.snapshots().keepsNoFiles = true;
      return set("save", "").set("appendonly", "no").set("replicaof", "no one");
    }

    void disk(Disk newDisk) {
      disk = newDisk;
    }

    ServerSettings serverSettings() {
      return settings.server();
    }

    /// Starts the server, which has loaded its snapshot and accepts connections once this returns.
    ///
    /// @throws UncheckedIOException if it cannot listen or log where it was told to, or load its
    ///   users, certificates or snapshot
    public LarderServer start() {
      return start(_ -> {});
    }

    /// As [#start()], and hands the server over early, so that closing it can end a long load.
    ///
    /// @hidden Not API: it is for Larder's other modules.
    public LarderServer start(Consumer<LarderServer> beforeLoading) {
      var server = new LarderServer(this);
      try {
        server.lifecycle.start(() -> beforeLoading.accept(server));
        return server;
      } catch (IOException e) {
        server.close();
        throw new UncheckedIOException(e.getMessage(), e);
      } catch (RuntimeException | Error e) {
        server.close();
        throw e;
      }
    }
  }
}
