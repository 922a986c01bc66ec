package dev.larder.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.config.ByteText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// A server or a sentinel that `larder local` runs.
record Child(int port, Path folder, Process process) {
  private static final String PARENT = "LARDER_PARENT_PID";
  private static final String LOG = "log";
  private static final long STOP_SECONDS = 60;

  static Child start(int port, Path folder, List<String> command) throws IOException {
    var builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve(LOG).toFile()));
    builder.environment().put(PARENT, Long.toString(ProcessHandle.current().pid()));
    return new Child(port, folder, builder.start());
  }

  /// In a child, has `stop` run if `larder local` is killed before it can stop its children.
  static void whenOrphaned(Runnable stop) {
    String parent = System.getenv(PARENT);
    if (parent != null) {
      var _ =
          ProcessHandle.of(Long.parseLong(parent))
              .map(ProcessHandle::onExit)
              .orElse(CompletableFuture.completedFuture(ProcessHandle.current()))
              .thenRunAsync(stop);
    }
  }

  /// The reply to a request, or nothing if there is none or it is an error.
  Optional<Reply> ask(String... request) {
    try (var client = new RespClient(port)) {
      return Optional.of(client.call(request)).filter(reply -> !reply.isError());
    } catch (UncheckedIOException notListening) {
      return Optional.empty();
    }
  }

  void requireAlive() throws IOException {
    if (!process.isAlive()) {
      String last =
          Files.readString(folder.resolve(LOG), ISO_8859_1).strip().replaceFirst("(?s).*\n", "");
      throw new IOException(
          "The process for port " + port + " has stopped: " + ByteText.decode(last));
    }
  }

  void awaitStop() throws InterruptedException {
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    }
  }
}
