package dev.larder.sentinel;

import dev.larder.sentinel.file.SentinelFile;
import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.Directive;
import dev.larder.server.config.SettingException;
import dev.larder.server.process.Guest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a server a sentinel.
///
/// ```java
/// try (LarderServer sentinel = Sentinel.configure(LarderServer.builder(), arguments).start()) {
///   ...
/// }
/// ```
public final class Sentinel implements Guest {
  private static final int PORT = 26379;

  private final SentinelFile file;
  private @Nullable Member member;

  private Sentinel(SentinelFile file) {
    this.file = file;
  }

  /// Takes the file and the options of a command line.
  ///
  /// @throws IllegalArgumentException that names the line at fault
  public static LarderServer.Builder configure(LarderServer.Builder builder, Arguments arguments) {
    var file = new SentinelFile(arguments.directives());
    List<Directive> settings =
        arguments.directives().stream().filter(line -> !SentinelFile.isOwn(line)).toList();
    return builder
        .port(PORT)
        .arguments(new Arguments(arguments.file(), settings))
        .set("io-threads", "1")
        .guest(new Sentinel(file));
  }

  @Override
  public void moveIn(Host host) throws IOException {
    try {
      member = new Member(host, file);
    } catch (SettingException e) {
      throw new IOException(ByteText.decode(e.explanation()), e);
    }
  }

  @Override
  public void close() {
    if (member != null) {
      member.close();
    }
  }
}
