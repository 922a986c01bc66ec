package dev.larder.server.migrate;

import dev.larder.resp.RespBuffer;
import dev.larder.store.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// A connection to another server. Each wait for it ends in a [SocketTimeoutException] after the
/// time given.
final class Target implements AutoCloseable {
  private static final int WRITE_BYTES = 256 << 10;
  private static final int LONGEST_LINE = 1024;

  private final ByteBuffer unread = ByteBuffer.allocate(16 << 10).flip();
  private final Selector selector;
  private final SocketChannel channel;
  private OptionalLong selected = OptionalLong.empty();
  private boolean writing;

  private Target(Selector selector, SocketChannel channel) {
    this.selector = selector;
    this.channel = channel;
  }

  static Target connect(String host, int port, long timeoutMillis) throws IOException {
    var address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new UnknownHostException(host);
    }
    Selector selector = Selector.open();
    SocketChannel channel = null;
    try {
      channel = SocketChannel.open().setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.configureBlocking(false);
      var target = new Target(selector, channel);
      for (boolean done = channel.connect(address); !done; done = channel.finishConnect()) {
        target.await(SelectionKey.OP_CONNECT, timeoutMillis);
      }
      return target;
    } catch (IOException e) {
      try (selector;
          var _ = channel) {
        throw e;
      }
    }
  }

  /// Whether the other side has neither closed it nor sent anything unasked.
  boolean isQuiet() {
    try {
      return !unread.hasRemaining() && fill() == 0;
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
    for (long done = 0; done < requests.written(); ) {
      int count = (int) Math.min(requests.written() - done, WRITE_BYTES);
      int written = channel.write(Memory.asBuffer(requests.address() + done, count));
      if (written == 0) {
        await(SelectionKey.OP_WRITE, timeoutMillis);
      }
      done += written;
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

  @Override
  public void close() {
    try (selector;
        channel) {
      // Both are closed, even if one fails.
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
    while (!unread.hasRemaining() && fill() == 0) {
      await(SelectionKey.OP_READ, timeoutMillis - (System.nanoTime() - startedAtNanos) / 1_000_000);
    }
    return (char) Byte.toUnsignedInt(unread.get());
  }

  private int fill() throws IOException {
    int bytes = channel.read(unread.clear());
    unread.flip();
    if (bytes < 0) {
      throw new EOFException();
    }
    return bytes;
  }

  private void await(int operation, long millis) throws IOException {
    channel.register(selector, operation);
    if (millis <= 0 || selector.select(_ -> {}, millis) == 0) {
      throw new SocketTimeoutException();
    }
  }
}
