package dev.larder.cli;

import dev.larder.resp.Words;
import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.TextFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The ports, files and arguments of the processes of `larder local`.
///
/// @param shards 0 for one primary that is no cluster
/// @param settings the options for every server
record LocalLayout(
    Path dir,
    int firstPort,
    int shards,
    int replicas,
    String name,
    int downAfterMillis,
    List<String> settings) {
  static final String HOST = "127.0.0.1";
  private static final int SENTINELS = 3;
  private static final int LAST_PORT = 55_535;

  LocalLayout {
    if (replicas < 0
        || shards < 0
        || firstPort < 1
        || firstPort + Math.max(1, shards) * (replicas + 1L) + SENTINELS - 1 > LAST_PORT) {
      throw new IllegalArgumentException(
          "--shards and --replicas cannot be negative, and all ports must be from 1 to "
              + LAST_PORT);
    }
    if (downAfterMillis < 1) {
      throw new IllegalArgumentException("--down-after-milliseconds must be at least 1");
    }
    if (!settings.isEmpty() && !settings.getFirst().startsWith("--")) {
      throw new IllegalArgumentException(
          "'" + settings.getFirst() + "' is out of place. Give --name value pairs");
    }
    // A mistake must show before the folder is claimed for it.
    var _ = LarderServer.builder().arguments(parse(settings));
  }

  /// Else the group would take another program for one of its own, and replicate or command it.
  void requireFreePorts() throws IOException {
    for (int port = firstPort; port <= sentinelPorts().getLast(); port++) {
      try {
        new ServerSocket(port, 1, InetAddress.ofLiteral(HOST)).close();
      } catch (IOException e) {
        throw new IOException(
            "Cannot listen on port %s: %s. Give another --port, with %s free ports from it up"
                .formatted(port, e.getMessage(), sentinelPorts().getLast() - firstPort + 1),
            e);
      }
    }
  }

  List<Integer> serverPorts() {
    return IntStream.range(0, names().size() * (replicas + 1))
        .mapToObj(n -> firstPort + n)
        .toList();
  }

  List<Integer> sentinelPorts() {
    return IntStream.rangeClosed(1, SENTINELS).mapToObj(n -> serverPorts().getLast() + n).toList();
  }

  String sentinelAddresses(String separator) {
    return sentinelPorts().stream()
        .map(port -> HOST + ":" + port)
        .collect(Collectors.joining(separator));
  }

  /// Those under which the sentinels watch the primaries.
  List<String> names() {
    return shards == 0
        ? List.of(ByteText.encode(name))
        : IntStream.rangeClosed(1, shards).mapToObj(n -> "shard-" + n).toList();
  }

  /// That of the servers, which their replicas and sentinels need too.
  String password() {
    return given("requirepass");
  }

  Path folderOf(int port) {
    return dir.toAbsolutePath().resolve(Integer.toString(port));
  }

  /// The files in a folder hold each server's role and each sentinel's peers.
  void claimFolder() throws IOException {
    String layout =
        "--replicas "
            + replicas
            + " --port "
            + firstPort
            + (shards == 0 ? " --name " + name : " --shards " + shards);
    Path file = dir.resolve("layout");
    try {
      Files.createDirectories(dir);
      if (!Files.exists(file)) {
        Files.writeString(file, layout + "\n");
      }
    } catch (IOException e) {
      throw new IOException("Cannot use the folder " + dir + ": " + FileErrors.reason(e), e);
    }
    String before = Files.readString(file).strip();
    if (!before.equals(layout)) {
      throw new IOException(
          dir + " holds a group that was made with " + before + ". Give those, or another --dir");
    }
  }

  /// Writes a server's file, unless it has one with its present role, and gives its arguments.
  List<String> prepareServer(int port) throws IOException {
    int number = port - firstPort;
    int primary = port - number % (replicas + 1);
    Path file = Files.createDirectories(folderOf(port)).resolve("redis.conf");
    if (!Files.exists(file)) {
      TextFiles.replace(
          file,
          commonLines(port)
              + (shards == 0 ? "" : "cluster-enabled yes\n")
              + (port == primary ? "" : "replicaof " + HOST + " " + primary + "\n"));
    }
    var arguments = new ArrayList<>(List.of(file.toString(), "--dir", folderOf(port).toString()));
    if (!password().isEmpty()) {
      arguments.addAll(List.of("--masterauth", ByteText.decode(password())));
    }
    arguments.addAll(settings);
    String console = given("console-port");
    if (console.matches("[1-9]\\d{0,4}")) {
      arguments.addAll(List.of("--console-port", "" + (Integer.parseInt(console) + number)));
    }
    return arguments;
  }

  /// Writes a sentinel's file, and gives its arguments.
  List<String> prepareSentinel(int port) throws IOException {
    var lines = new StringBuilder(commonLines(port));
    lines.append("sentinel peers " + sentinelAddresses(" ") + "\n");
    for (int n = 0; n < names().size(); n++) {
      String quoted = Words.quote(names().get(n));
      int primary = firstPort + n * (replicas + 1);
      lines.append("sentinel monitor " + quoted + " " + HOST + " " + primary + " 2\n");
      lines.append("sentinel down-after-milliseconds " + quoted + " " + downAfterMillis + "\n");
      if (!password().isEmpty()) {
        lines.append("sentinel auth-pass " + quoted + " " + Words.quote(password()) + "\n");
      }
    }
    Path file = Files.createDirectories(folderOf(port)).resolve("sentinel.conf");
    TextFiles.replace(file, lines.toString());
    return List.of("sentinel", file.toString(), "--dir", folderOf(port).toString());
  }

  private String commonLines(int port) {
    return "bind %s\nport %s\ndir %s\n"
        .formatted(HOST, port, Words.quote(ByteText.encode(folderOf(port).toString())));
  }

  private static Arguments parse(List<String> settings) {
    return Arguments.parse(settings, () -> new byte[0]);
  }

  /// The last value of a setting, or an empty text.
  private String given(String setting) {
    return parse(settings).directives().stream()
        .filter(line -> line.name().equalsIgnoreCase(setting))
        .flatMap(line -> line.values().stream())
        .reduce("", (_, last) -> last);
  }
}
