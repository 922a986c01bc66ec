package dev.larder.bench.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// The arguments of one run of `scripts/load`, whose first lines explain the scripts' placeholders.
/// Each method gives a changed copy.
public final class Load {
  private static final String UNIX_SOCKET = "-u";

  private final List<String> options;
  private final List<String> scripts;

  private Load(List<String> options, List<String> scripts) {
    this.options = options;
    this.scripts = scripts;
  }

  /// Fifty connections, unpipelined, with values of 64 bytes.
  public static Load of(String... scripts) {
    return new Load(List.of(), List.of(scripts));
  }

  public Load connections(int count) {
    return with("-c" + count);
  }

  public Load pipeline(int depth) {
    return with("-P" + depth);
  }

  public Load keys(long count) {
    return with("-k" + count);
  }

  public Load firstKey(long number) {
    return with("-o" + number);
  }

  public Load members(long count) {
    return with("-m" + count);
  }

  public Load valueBytes(int bytes) {
    return with("-d" + bytes);
  }

  /// A nil, or a value of another size, is then a wrong reply.
  public Load expectingValues() {
    return with("-e");
  }

  /// Each connection runs this script once, before the timed ones.
  public Load greeting(String script) {
    return with("-g" + script);
  }

  /// Adds connections that subscribe and then only read. A run lasts until they have every message.
  public Load subscribers(int count, String subscription) {
    return with("-l" + count).with("-L" + subscription);
  }

  /// For a server that was given a `tls-cert-file`.
  public Load overTls() {
    return with("-T");
  }

  boolean isOverTls() {
    return options.contains("-T");
  }

  /// For a server that was given a `unixsocket`, whose path is taken from the server's folder.
  public Load overUnixSocket(String name) {
    return with(UNIX_SOCKET + name);
  }

  public Load lasting(Duration time) {
    return with("-t" + time.toMillis() / 1000.0);
  }

  /// Stops after so many scripts, however long they take.
  public Load times(long count) {
    return with("-n" + count);
  }

  /// Runs once for each key, in order.
  public Load forEachKey() {
    return with("-f").connections(1).pipeline(256);
  }

  /// Runs once for each member of each key, in order.
  public Load forEachMember() {
    return with("-F").connections(1).pipeline(256);
  }

  /// A later option overrides an earlier one.
  Load with(String option) {
    return new Load(Stream.concat(options.stream(), Stream.of(option)).toList(), scripts);
  }

  List<String> arguments(Path folder) {
    Stream<String> placed =
        options.stream()
            .map(
                option ->
                    option.startsWith(UNIX_SOCKET)
                        ? UNIX_SOCKET + folder.resolve(option.substring(UNIX_SOCKET.length()))
                        : option);
    return Stream.of(placed, Stream.of("--"), scripts.stream()).flatMap(words -> words).toList();
  }
}
