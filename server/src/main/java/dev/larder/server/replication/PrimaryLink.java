package dev.larder.server.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.larder.resp.RespClient;
import dev.larder.resp.Words;
import dev.larder.server.dial.Sockets;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import io.netty.util.NetUtil;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A replica's side of the protocol, on one blocking socket. Any thread may close it.
public final class PrimaryLink implements Closeable {
  /// What may follow the offset in a request for the stream.
  public static final String FAILOVER = "FAILOVER";

  private static final int READ_BYTES = 128 << 10;
  private static final int LONGEST_LINE = 4096;
  private static final Pattern FULL_SYNC =
      Pattern.compile("\\+FULLRESYNC (" + History.ID + ") (\\d{1,18})");
  private static final Pattern CONTINUATION =
      Pattern.compile("\\+CONTINUE(?: (" + History.ID + "))?");
  private static final Pattern SNAPSHOT = Pattern.compile("\\$(?:(\\d{1,18})|EOF:(.{40}))");

  /// How to reach a primary, and what to tell it.
  ///
  /// @param sourceAddress empty for any
  /// @param login the words after `AUTH`, if any
  /// @param introductions the words after each `REPLCONF`
  /// @param failover whether the primary is still this server's replica, and is to take over
  public record Dial(
      HostAndPort address,
      String sourceAddress,
      Optional<Tls.Outgoing> tls,
      List<String> login,
      List<List<String>> introductions,
      boolean failover) {}

  /// The stream that a primary will send, from an offset on.
  public record Offer(String id, long offset, boolean startsWithSnapshot) {}

  /// The primary has answered a request for the stream with an error.
  public static final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    RefusedException(String reply) {
      super("it answered PSYNC with " + reply);
    }
  }

  /// A snapshot on its way to a file. It ends at its length or, if it has one, with its mark.
  final class Transfer {
    private final OutputStream file;
    private final long length;
    private final String mark;
    private String tail = "";

    private Transfer(OutputStream file, long length, String mark) {
      this.file = file;
      this.length = length;
      this.mark = mark;
    }

    boolean isWhole() {
      return mark.isEmpty() ? snapshotBytes() == length : tail.endsWith(mark);
    }

    void copySome() throws IOException {
      int bytes = read((int) Math.min(length - snapshotBytes(), READ_BYTES));
      file.write(buffer, 0, bytes);
      snapshotBytes.addAndGet(bytes);
      int kept = Math.min(bytes, mark.length());
      tail =
          tail.substring(Math.max(0, tail.length() - mark.length()))
              + new String(buffer, bytes - kept, kept, ISO_8859_1);
    }
  }

  private final Socket socket = new Socket();
  private final byte[] buffer = new byte[READ_BYTES];
  private final AtomicLong snapshotBytes = new AtomicLong();
  private InputStream in = InputStream.nullInputStream();
  private OutputStream out = OutputStream.nullOutputStream();
  private volatile Moment heardAt = Moment.now();

  public void open(Dial dial, int timeoutMillis) throws IOException {
    Socket outer =
        Sockets.connect(socket, dial.address, dial.sourceAddress, dial.tls, timeoutMillis);
    in = new BufferedInputStream(outer.getInputStream());
    out = outer.getOutputStream();
  }

  public void introduce(Dial dial) throws IOException {
    String pong = call(List.of("PING"));
    if (!pong.matches("\\+.*|-NOAUTH.*|-NOPERM.*")) {
      throw new IOException("it answered PING with " + Words.quote(pong));
    }
    String login = dial.login.isEmpty() ? "+" : call(prefixed("AUTH", dial.login));
    if (!login.startsWith("+")) {
      throw new IOException("it refused masteruser and masterauth: " + login);
    }
    for (List<String> words : dial.introductions) {
      // A primary that does not know one of them goes without.
      var _ = call(prefixed("REPLCONF", words));
    }
  }

  /// Asks for the stream from a place on, or else from a snapshot.
  public Offer request(Optional<Position> from, boolean failover) throws IOException {
    String id = from.map(Position::id).orElse("?");
    long offset = from.map(Position::offset).orElse(-2L);
    var words = new ArrayList<>(List.of("PSYNC", id, Long.toString(offset + 1)));
    if (failover) {
      words.add(FAILOVER);
    }
    String reply = call(words);
    Matcher full = FULL_SYNC.matcher(reply);
    if (full.matches()) {
      return new Offer(full.group(1), Long.parseLong(full.group(2)), true);
    }
    Matcher continuation = CONTINUATION.matcher(reply);
    if (continuation.matches() && from.isPresent()) {
      return new Offer(requireNonNullElse(continuation.group(1), id), offset, false);
    }
    throw new RefusedException(reply);
  }

  /// Writes the snapshot that an offer starts with to a file. A mark that ends it is left there.
  public void receiveSnapshot(OutputStream file) throws IOException {
    for (Transfer transfer = awaitSnapshot(file); !transfer.isWhole(); ) {
      transfer.copySome();
    }
  }

  /// As [#receiveSnapshot], for a caller that has other work between the pieces.
  Transfer awaitSnapshot(OutputStream file) throws IOException {
    String line = readLine();
    Matcher header = SNAPSHOT.matcher(line);
    if (!header.matches()) {
      throw new IOException("it sent " + Words.quote(line) + " in place of a snapshot");
    }
    return header.group(1) == null
        ? new Transfer(file, Long.MAX_VALUE, header.group(2))
        : new Transfer(file, Long.parseLong(header.group(1)), "");
  }

  /// Appends what comes within a time, and tells whether anything did.
  public boolean receive(NativeBuffer into, int withinMillis) throws IOException {
    socket.setSoTimeout(withinMillis);
    try {
      int bytes = read(READ_BYTES);
      Memory.asBuffer(into.extend(bytes), bytes).put(buffer, 0, bytes);
      return true;
    } catch (SocketTimeoutException e) {
      return false;
    }
  }

  /// Whether bytes have come that are yet to be received, perhaps still encrypted.
  public boolean hasInput() throws IOException {
    return in.available() > 0 || socket.getInputStream().available() > 0;
  }

  /// Tells the primary how far this side has come.
  ///
  /// @param diskOffset negative if none of the stream is known to be on disk
  public void acknowledge(long offset, long diskOffset) throws IOException {
    List<String> words =
        List.of("REPLCONF", "ACK", Long.toString(offset), "FACK", Long.toString(diskOffset));
    send(diskOffset < 0 ? words.subList(0, 3) : words);
  }

  boolean isClosed() {
    return socket.isClosed();
  }

  Moment heardAt() {
    return heardAt;
  }

  long snapshotBytes() {
    return snapshotBytes.get();
  }

  String remoteAddress() {
    return NetUtil.toSocketAddressString(
        NetUtil.toAddressString(socket.getInetAddress()), socket.getPort());
  }

  String localAddress() {
    return NetUtil.toSocketAddressString(
        NetUtil.toAddressString(socket.getLocalAddress()), socket.getLocalPort());
  }

  /// It never waits, since it leaves TLS without a farewell.
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> prefixed(String command, List<String> words) {
    return Stream.concat(Stream.of(command), words.stream()).toList();
  }

  private String call(List<String> words) throws IOException {
    send(words);
    return readLine();
  }

  private void send(List<String> words) throws IOException {
    out.write(RespClient.encode(words).getBytes(ISO_8859_1));
  }

  /// Passes over the empty lines with which a busy primary shows that it lives.
  private String readLine() throws IOException {
    var line = new StringBuilder();
    while (line.length() < LONGEST_LINE) {
      read(1);
      if (buffer[0] == '\n' && !line.isEmpty()) {
        break;
      }
      if (buffer[0] != '\r' && buffer[0] != '\n') {
        line.append((char) Byte.toUnsignedInt(buffer[0]));
      }
    }
    return line.toString();
  }

  private int read(int mostBytes) throws IOException {
    int bytes = in.read(buffer, 0, mostBytes);
    if (bytes < 0) {
      throw new EOFException("it closed the connection");
    }
    heardAt = Moment.now();
    return bytes;
  }
}
