package dev.larder.server.cluster.map;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.dial.Sockets;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A connection to a node, for one thread. Any other may close it, which ends every wait.
public final class NodeLink implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  /// How to be let in.
  ///
  /// @param login the words after `AUTH`, if any
  /// @param sourceAddress where to connect from, or empty to leave that to the system
  public record Pass(
      Optional<Tls.Outgoing> tls, List<String> login, int timeoutMillis, String sourceAddress) {}

  /// The node has answered with an error, which is the message.
  public static final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    RefusedException(String error) {
      super(error);
    }

    public boolean matches(String pattern) {
      return String.valueOf(getMessage()).matches(pattern);
    }
  }

  private final Socket socket = new Socket();
  private InputStream in = InputStream.nullInputStream();
  private OutputStream out = OutputStream.nullOutputStream();

  public void open(HostAndPort address, Pass pass) throws IOException {
    Socket outer =
        Sockets.connect(socket, address, pass.sourceAddress, pass.tls, pass.timeoutMillis);
    in = new BufferedInputStream(outer.getInputStream(), BUFFER_BYTES);
    out = outer.getOutputStream();
    if (!pass.login.isEmpty()) {
      call(Stream.concat(Stream.of("AUTH"), pass.login.stream()).toArray(String[]::new));
    }
  }

  public Reply call(String... words) throws IOException {
    send(RespClient.encode(List.of(words)).getBytes(ISO_8859_1));
    return receive();
  }

  public void send(byte[] requests) throws IOException {
    out.write(requests);
  }

  public Reply receive() throws IOException {
    Reply reply;
    try {
      reply = Reply.read(in);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException("it does not answer as a Redis server does", e);
    }
    if (reply.isError()) {
      throw new RefusedException(reply.asText());
    }
    return reply;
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
