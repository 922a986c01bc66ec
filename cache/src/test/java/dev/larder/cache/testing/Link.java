package dev.larder.cache.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/// A network path to a test's server, which the test can freeze or cut.
public final class Link implements AutoCloseable {
  private final ServerSocket listener =
      Threads.unchecked(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile CountDownLatch flowing = new CountDownLatch(0);
  private volatile boolean cut;

  public Link(TestServer server) {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            if (cut) {
              client.close();
            } else {
              var upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
              inBackground(() -> pump(client, upstream));
              inBackground(() -> pump(upstream, client));
            }
          }
        });
  }

  public String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  /// Holds back all traffic, as a hung server would.
  public void freeze() {
    flowing = new CountDownLatch(1);
  }

  /// Drops every connection, and refuses new ones.
  public void cut() {
    cut = true;
    sockets.forEach(Link::closeQuietly);
  }

  public void restore() {
    cut = false;
    flowing.countDown();
  }

  @Override
  public void close() {
    cut();
    flowing.countDown();
    closeQuietly(listener);
  }

  private Void pump(Socket from, Socket to) throws IOException, InterruptedException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[8192];
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        flowing.await();
        to.getOutputStream().write(buffer, 0, count);
      }
    }
    return null;
  }

  private static void inBackground(Callable<Void> untilClosed) {
    var unused = Threads.start(() -> Threads.unchecked(untilClosed));
  }

  private static void closeQuietly(AutoCloseable socket) {
    Threads.unchecked(
        () -> {
          socket.close();
          return null;
        });
  }
}
