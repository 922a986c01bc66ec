package dev.larder.server.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.settings.HostAndPort;
import dev.larder.store.Bytes;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Passes what is published here to every other node. A node that cannot be reached misses it.
final class Relay implements AutoCloseable {
  private static final long USUAL_LIMIT_BYTES = 32 << 20;
  private static final int MOST_PER_WRITE = 1024;
  private static final long REDIAL_MILLIS = 100;

  /// After a longer silence, the other node may have restarted or hung up on an idle client.
  private static final long TRUSTED_NANOS = 50_000_000;

  private final Context context;
  private final Map<HostAndPort, Peer> peers = new HashMap<>();

  Relay(Context context) {
    this.context = context;
  }

  void follow(Standing standing) {
    Set<HostAndPort> others =
        standing
            .map()
            .nodes()
            .filter(node -> !standing.isSelf(node) && !node.down())
            .map(SlotMap.Node::address)
            .collect(Collectors.toSet());
    peers.values().stream().filter(peer -> !others.contains(peer.address)).forEach(Peer::close);
    peers.keySet().retainAll(others);
    others.forEach(address -> peers.computeIfAbsent(address, Peer::new));
  }

  void pass(Bytes channel, Bytes message) {
    String request = RespClient.encode(List.of("CLUSTER", "RELAY", channel.text(), message.text()));
    peers.values().forEach(peer -> peer.add(request));
  }

  @Override
  public void close() {
    peers.values().forEach(Peer::close);
    peers.clear();
  }

  /// It has a thread and a connection from its first message on.
  private final class Peer {
    private final HostAndPort address;
    private final BlockingQueue<String> unsent = new LinkedBlockingQueue<>();
    private final AtomicLong unsentBytes = new AtomicLong();
    private volatile NodeLink.Pass pass = context.pass();
    private @Nullable Thread sender;
    private NodeLink link = new NodeLink();
    private long usedAtNanos = System.nanoTime() - TRUSTED_NANOS;
    private boolean warned;

    Peer(HostAndPort address) {
      this.address = address;
    }

    void add(String request) {
      long limit = context.settings().relayLimitBytes;
      if (unsentBytes.get() > (limit == 0 ? USUAL_LIMIT_BYTES : limit)) {
        return;
      }
      if (unsent.isEmpty()) {
        pass = context.pass();
      }
      unsentBytes.addAndGet(request.length());
      unsent.add(request);
      if (sender == null) {
        sender = Thread.ofVirtual().name("larder-relay").start(this::run);
      }
    }

    /// An interrupt also ends a virtual thread's wait for a socket.
    void close() {
      if (sender != null) {
        sender.interrupt();
      }
    }

    private void run() {
      try {
        while (true) {
          deliver(take());
        }
      } catch (InterruptedException closed) {
        unsent.clear();
      } finally {
        link.close();
      }
    }

    /// Messages that were sent and not confirmed are not sent again, so that none comes twice.
    private void deliver(List<String> requests) throws InterruptedException {
      try {
        if (System.nanoTime() - usedAtNanos >= TRUSTED_NANOS && !answers()) {
          link.close();
          link = new NodeLink();
          link.open(address, pass);
        }
        link.send(String.join("", requests).getBytes(ISO_8859_1));
        for (int i = 0; i < requests.size(); i++) {
          link.receive();
        }
        usedAtNanos = System.nanoTime();
        warned = false;
      } catch (IOException e) {
        link.close();
        if (!warned && !Thread.currentThread().isInterrupted()) {
          context.log().log(
              Level.WARNING, "Published messages do not reach " + address + ": " + e.getMessage());
        }
        warned = true;
        Thread.sleep(REDIAL_MILLIS);
      }
    }

    private boolean answers() {
      try {
        link.call("CLUSTER", "MYID");
        return true;
      } catch (IOException e) {
        return false;
      }
    }

    private List<String> take() throws InterruptedException {
      var requests = new ArrayList<>(List.of(unsent.take()));
      unsent.drainTo(requests, MOST_PER_WRITE);
      unsentBytes.addAndGet(-requests.stream().mapToLong(String::length).sum());
      return requests;
    }
  }
}
