package dev.larder.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;

/// A small blocking client for Larder's own tools and tests. Failures of the connection are
/// [UncheckedIOException]s; an error reply is a [Reply] like any other.
public final class RespClient implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 60_000;

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  /// Takes over a connected socket.
  public RespClient(Socket socket) {
    this.socket = socket;
    try {
      in = new BufferedInputStream(socket.getInputStream());
      out = new BufferedOutputStream(socket.getOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public RespClient(InetSocketAddress server) {
    this(new Socket(), server);
  }

  /// Connects a socket of the caller's making.
  public RespClient(Socket socket, InetSocketAddress server) {
    this(connect(socket, server, TIMEOUT_MILLIS));
  }

  /// Connects a socket, on which no step then waits for longer than the time-out.
  public static Socket connect(Socket socket, InetSocketAddress server, int timeoutMillis) {
    try {
      socket.connect(server, timeoutMillis);
      socket.setSoTimeout(timeoutMillis);
      socket.setTcpNoDelay(true);
      return socket;
    } catch (IOException e) {
      // A socket that fails to connect has closed itself.
      String reason = server.isUnresolved() ? "unknown host" : e.getMessage();
      throw new UncheckedIOException(
          "Cannot connect to " + server.getHostString() + ":" + server.getPort() + ": " + reason,
          e);
    }
  }

  /// Connects to a port of this machine.
  public RespClient(int port) {
    this(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  public Reply call(String... words) {
    send(List.of(words));
    return receive();
  }

  /// Calls a command that is spelled as at the prompt of `redis-cli`.
  public Reply run(String line) {
    send(
        Words.split(line)
            .orElseThrow(() -> new IllegalArgumentException("Unbalanced quotes in " + line)));
    return receive();
  }

  /// Queues a request. It leaves by the next [#receive] or [#flush].
  public void send(List<String> words) {
    sendRaw(encode(words));
  }

  /// A request as it goes on the wire, with a character for each byte.
  public static String encode(List<String> words) {
    var request = new StringBuilder().append('*').append(words.size()).append("\r\n");
    for (String word : words) {
      request.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
    }
    return request.toString();
  }

  public void sendRaw(String bytes) {
    try {
      out.write(bytes.getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Reply receive() {
    flush();
    try {
      return Reply.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
