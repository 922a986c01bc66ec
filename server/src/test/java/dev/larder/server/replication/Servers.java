package dev.larder.server.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.ManualClock;
import dev.larder.engine.info.InfoText;
import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import dev.larder.server.TestServer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// The servers of one test, which share a clock.
final class Servers implements AfterEachCallback {
  final ManualClock clock = new ManualClock();
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /// A server, and a connection to it.
  record Node(TestServer larder, RespClient client) {
    int port() {
      return larder.server.port();
    }

    String run(String line) {
      return client.run(line).toString();
    }

    String info(String field) {
      return InfoText.fields(client.run("INFO")).get(field);
    }

    void await(String field, String value) {
      eventually(() -> assertThat(info(field)).as(field).isEqualTo(value));
    }

    void follow(int port) {
      assertThat(run("REPLICAOF 127.0.0.1 " + port)).isEqualTo("+OK");
      await("master_link_status", "up");
    }

    /// Waits until it has all of a primary's stream, and checks that it then has its data.
    void catchUpWith(Node primary) {
      eventually(
          () -> {
            assertThat(info("master_link_status")).isEqualTo("up");
            assertThat(info("master_replid")).isEqualTo(primary.info("master_replid"));
            assertThat(info("master_repl_offset")).isEqualTo(primary.info("master_repl_offset"));
            assertThat(run("DEBUG DIGEST")).isEqualTo(primary.run("DEBUG DIGEST"));
          });
    }
  }

  /// @param settings names, each before its value
  Node start(String... settings) {
    return start(_ -> {}, settings);
  }

  Node start(Consumer<LarderServer.Builder> configure, String... settings) {
    var larder =
        new TestServer(
            builder -> {
              builder
                  .clock(clock)
                  .set("enable-debug-command", "yes")
                  .set("loglevel", "warning")
                  .set("shutdown-timeout", "0")
                  .set("repl-ping-replica-period", "3600");
              for (int i = 0; i < settings.length; i += 2) {
                builder.set(settings[i], settings[i + 1]);
              }
              configure.accept(builder);
            });
    started.push(larder);
    return new Node(larder, larder.connect());
  }

  Node replicaOf(int port, String... settings) {
    Node replica = start(settings);
    replica.follow(port);
    return replica;
  }

  Cable cableTo(Node primary) throws IOException {
    var cable = new Cable(primary.port());
    started.push(cable);
    return cable;
  }

  /// The test's time-out ends the wait.
  static void eventually(Runnable check) {
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError e) {
        if (Thread.interrupted()) {
          throw e;
        }
        LockSupport.parkNanos(2_000_000);
      }
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }
}
