package dev.larder.server.migrate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.larder.resp.RespBuffer;
import dev.larder.server.security.Tls;
import dev.larder.store.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/// A connection to another server. Each wait for it ends in an [IOException] after the time given.
final class Target implements AutoCloseable {
  private static final int WRITE_BYTES = 64 << 10;
  private static final int LONGEST_LINE = 1024;

  private interface Wait {
    void run() throws IOException;
  }

  private final ByteBuffer unread = ByteBuffer.allocate(16 << 10).flip();
  private final ScheduledExecutorService alarms;
  private final SocketChannel channel;

  /// The channel's own, or one that speaks TLS over it.
  private Socket socket;

  private OptionalLong selected = OptionalLong.empty();
  private boolean writing;

  Target(ScheduledExecutorService alarms) throws IOException {
    this.alarms = alarms;
    channel = SocketChannel.open();
    socket = channel.socket();
  }

  void connect(String host, int port, Optional<Tls.Outgoing> tls, long timeoutMillis)
      throws IOException {
    var address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new UnknownHostException(host);
    }
    socket.setTcpNoDelay(true);
    within(timeoutMillis, () -> channel.connect(address));
    if (tls.isPresent()) {
      within(timeoutMillis, () -> socket = tls.get().secure(socket));
    }
  }

  /// Whether the other side has neither closed it nor sent anything unasked. If not, it is spoilt.
  boolean isQuiet() {
    try {
      channel.configureBlocking(false);
      boolean quiet = !unread.hasRemaining() && channel.read(ByteBuffer.allocate(1)) == 0;
      channel.configureBlocking(true);
      return quiet;
    } catch (IOException e) {
      return false;
    }
  }

  /// Whether the last thing that it did, or failed to do, was to write.
  boolean isWriting() {
    return writing;
  }

  /// Logs in if there are credentials, selects a database, and gives the first error.
  Optional<String> prepare(List<String> credentials, long database, long timeoutMillis)
      throws IOException {
    if (!credentials.isEmpty()) {
      Optional<String> error = call("AUTH", credentials, timeoutMillis);
      if (error.isPresent()) {
        return error;
      }
    }
    if (selected.equals(OptionalLong.of(database))) {
      return Optional.empty();
    }
    Optional<String> error = call("SELECT", List.of(Long.toString(database)), timeoutMillis);
    selected = error.isEmpty() ? OptionalLong.of(database) : OptionalLong.empty();
    return error;
  }

  void write(RespBuffer requests, long timeoutMillis) throws IOException {
    writing = true;
    for (long done = 0; done < requests.written(); done += WRITE_BYTES) {
      int count = (int) Math.min(requests.written() - done, WRITE_BYTES);
      byte[] bytes = Memory.getBytes(requests.address() + done, count);
      within(timeoutMillis, () -> socket.getOutputStream().write(bytes));
    }
    writing = false;
  }

  /// Reads a reply that must be `OK` or an error, and gives the error.
  Optional<String> readError(long timeoutMillis) throws IOException {
    long startedAt = System.nanoTime();
    var line = new StringBuilder();
    for (char next;
        line.length() < LONGEST_LINE && (next = read(timeoutMillis, startedAt)) != '\n'; ) {
      line.append(next);
    }
    String reply = line.toString().stripTrailing();
    if (reply.startsWith("-") && line.length() < LONGEST_LINE) {
      return Optional.of(reply.substring(1));
    }
    if (!reply.equals("+OK")) {
      throw new ProtocolException("The reply is neither OK nor an error");
    }
    return Optional.empty();
  }

  /// It never waits, since it leaves TLS without a farewell. Any thread may call it.
  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException ignored) {
      // Nothing that was sent on it still matters.
    }
  }

  private Optional<String> call(String command, List<String> arguments, long timeoutMillis)
      throws IOException {
    try (var request = new RespBuffer()) {
      request.array(1L + arguments.size());
      request.bulk(command);
      arguments.forEach(request::bulk);
      write(request, timeoutMillis);
    }
    return readError(timeoutMillis);
  }

  private char read(long timeoutMillis, long startedAtNanos) throws IOException {
    if (!unread.hasRemaining()) {
      within(timeoutMillis - (System.nanoTime() - startedAtNanos) / 1_000_000, this::fill);
    }
    return (char) Byte.toUnsignedInt(unread.get());
  }

  private void fill() throws IOException {
    int bytes = socket.getInputStream().read(unread.array());
    if (bytes < 0) {
      throw new EOFException();
    }
    unread.position(0).limit(bytes);
  }

  /// A socket's own time-out covers neither a write nor the whole of a handshake.
  private void within(long millis, Wait wait) throws IOException {
    Future<?> alarm = alarms.schedule(this::close, millis, MILLISECONDS);
    try {
      wait.run();
    } finally {
      alarm.cancel(false);
    }
  }
}
