package dev.larder.server.replication;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/// A proxy on loopback that stands for the network between a replica and its primary.
final class Cable implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);
  private final int primaryPort;

  Cable(int primaryPort) throws IOException {
    this.primaryPort = primaryPort;
    Thread.startVirtualThread(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /// Passes only so many more of the primary's bytes, and keeps the rest waiting.
  void allow(long bytes) {
    allowance.set(bytes);
  }

  void allowAll() {
    allow(Long.MAX_VALUE);
  }

  void cut() throws IOException {
    for (Socket socket : List.copyOf(sockets)) {
      sockets.remove(socket);
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() {
    try {
      while (true) {
        Socket replica = listener.accept();
        var primary = new Socket(InetAddress.getLoopbackAddress(), primaryPort);
        sockets.addAll(List.of(replica, primary));
        Thread.startVirtualThread(() -> pump(replica, primary, new AtomicLong(Long.MAX_VALUE)));
        Thread.startVirtualThread(() -> pump(primary, replica, allowance));
      }
    } catch (IOException e) {
      // It has been closed.
    }
  }

  private static void pump(Socket from, Socket to, AtomicLong allowed) {
    var buffer = new byte[8192];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int bytes; (bytes = from.getInputStream().read(buffer)) > 0; ) {
        while (allowed.get() < bytes && !from.isClosed()) {
          LockSupport.parkNanos(1_000_000);
        }
        allowed.addAndGet(-bytes);
        to.getOutputStream().write(buffer, 0, bytes);
      }
    } catch (IOException e) {
      // It has been cut.
    }
  }
}
