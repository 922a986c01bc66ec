package dev.larder.bench.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.Reply;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;

/// Answers sentinels as a healthy node of a cluster does, on a socket of its own, and holds no
/// data.
final class SimulatedNode {
  private static final int CLUSTER_WORD = 4;
  private static final int EPOCH_WORD = 5;

  /// A slot map that has come.
  record Delivery(String map, String cluster, long epoch) {
    /// The same map, as it would be some changes later.
    String later(int changes) {
      return map.replaceFirst(cluster + " " + epoch, cluster + " " + (epoch + changes));
    }
  }

  private final ServerSocket listener;
  private final ExecutorService threads;
  private final String id;
  private final String otherFields;
  private final long startedAt = System.nanoTime();
  private volatile String replication = "";
  private volatile String duty = "duty=none,version=0";
  private volatile Delivery delivery = new Delivery("", "\"\"", 0);

  /// @param realInfo a real node's `INFO`, so that sentinels have as much to read
  /// @param threads virtual ones, whose interruption ends the node
  SimulatedNode(String realInfo, ExecutorService threads) {
    this.threads = threads;
    try {
      listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    id = String.format(Locale.ROOT, "%040d", port());
    otherFields = realInfo.replaceAll("(?m)^(run_id|role|master_replid|supervision):.*\r\n", "");
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  Delivery delivery() {
    return delivery;
  }

  void lead(SimulatedNode replica) {
    String stream = "master_replid:" + id + "\r\n";
    replication =
        stream
            + "role:master\r\nslave0:ip=127.0.0.1,port=%s,state=online,offset=0,lag=0\r\n"
                .formatted(replica.port());
    replica.replication =
        stream
            + "role:slave\r\nmaster_host:127.0.0.1\r\nmaster_port:%s\r\nmaster_link_status:up\r\n"
                .formatted(port());
  }

  private void accept() {
    try (listener) {
      while (true) {
        Socket socket = listener.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      // The scenario is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      var in = new BufferedInputStream(socket.getInputStream());
      var out = new BufferedOutputStream(socket.getOutputStream());
      while (true) {
        List<String> words = Reply.read(in).asList().stream().map(Reply::asText).toList();
        out.write(answer(words).getBytes(ISO_8859_1));
        if (in.available() == 0) {
          out.flush();
        }
      }
    } catch (IOException hungUp) {
      // A sentinel dials again if it needs to.
    }
  }

  private String answer(List<String> words) {
    switch (String.join(" ", words.subList(0, Math.min(2, words.size())))) {
      case "INFO" -> {
        return bulk(info());
      }
      case "CLUSTER REPORT" -> {
        return bulk(report());
      }
      case "CLUSTER SETMAP" -> take(words.getLast());
      case "SUPERVISE LEAD" ->
          duty = "duty=leading,version=" + words.get(3) + ",settled=" + words.get(6);
      case "SUPERVISE FOLLOW" -> duty = "duty=following,version=" + words.get(3);
      case "CLIENT SETNAME" -> {}
      default -> {
        return "-ERR not simulated\r\n";
      }
    }
    return "+OK\r\n";
  }

  private String info() {
    long clock = (System.nanoTime() - startedAt) / 1_000_000;
    return "run_id:%s\r\n%ssupervision:%s,clock=%s\r\n".formatted(id, replication, duty, clock)
        + otherFields;
  }

  private String report() {
    String role = replication.contains("role:master") ? "primary" : "replica";
    return "%s %1$s-0 \"\" 0 \"\" %s %s %s 0 0 0 COPYING 0 \"\""
        .formatted(id, role, delivery.cluster, delivery.epoch);
  }

  private void take(String map) {
    String[] head = map.substring(0, map.indexOf('\n')).split(" ", -1);
    delivery = new Delivery(map, head[CLUSTER_WORD], Long.parseLong(head[EPOCH_WORD]));
  }

  private static String bulk(String text) {
    return "$" + text.length() + "\r\n" + text + "\r\n";
  }
}
