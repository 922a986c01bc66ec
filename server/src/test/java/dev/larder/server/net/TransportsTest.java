package dev.larder.server.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import dev.larder.server.settings.IoTransport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/// What every transport that this system has must do alike.
@ParameterizedClass(name = "{0}")
@MethodSource("transports")
@Timeout(60)
class TransportsTest {
  @AutoClose private final TestServer larder;
  private final Path socketFile;

  TransportsTest(String transport, @TempDir Path folder) {
    socketFile = folder.resolve("larder.sock");
    larder =
        new TestServer(
            builder ->
                builder
                    .set("io-transport", transport)
                    .set("unixsocket", socketFile.toString())
                    .set("unixsocketperm", "700"));
  }

  static Stream<String> transports() {
    return Transport.available(IoTransport.AUTO)
        .map(transport -> transport.kind().name().toLowerCase(Locale.ROOT));
  }

  @Test
  void answersAClientThatHasFinishedSending() throws IOException {
    assertThat(exchange("SET a \"b c\"\r\n\r\n*2\r\n$3\r\nGET\r\n$1\r\na\r\n*1\r\n$4\r\nPI"))
        .isEqualTo("+OK\r\n$3\r\nb c\r\n");
  }

  @Test
  void closingFreesThePortAtOnce() {
    larder.connect().run("PING");
    int port = larder.server.port();
    larder.server.close();
    try (var successor = new TestServer(builder -> builder.port(port))) {
      assertThat(successor.connect().run("PING")).hasToString("+PONG");
    }
  }

  @Test
  void aMalformedFrameEndsOnlyItsOwnConnection() throws IOException {
    RespClient other = larder.connect();
    assertThat(exchange("PING\r\n*1\r\nPING\r\nSET a 1\r\n"))
        .isEqualTo("+PONG\r\n-ERR Protocol error: expected '$', got 'P'\r\n");
    assertThat(exchange("*1\r\n$536870913\r\n"))
        .isEqualTo("-ERR Protocol error: invalid bulk length\r\n");
    assertThat(exchange("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET a 1\r\n")).isEmpty();
    assertThat(exchange("QUIT\r\nSET a 1\r\n")).isEqualTo("+OK\r\n");
    assertThat(other.run("EXISTS a")).hasToString(":0");
  }

  @Test
  void servesAUnixSocketAndRemovesItsFile() throws IOException {
    try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(socketFile))) {
      Channels.newOutputStream(channel).write("PING\r\n".getBytes(ISO_8859_1));
      assertThat(Reply.read(Channels.newInputStream(channel))).hasToString("+PONG");
    }
    assertThat(Files.getPosixFilePermissions(socketFile))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    larder.server.close();
    assertThat(socketFile).doesNotExist();
  }

  @Test
  void valuesOfEverySizeComeBackWhole() {
    RespClient client = larder.connect();
    var random = new SplittableRandom(1);
    for (int bytes = 1; bytes < 6 << 20; bytes += 1 + random.nextInt(3 * bytes)) {
      byte[] value = new byte[bytes];
      random.nextBytes(value);
      String text = new String(value, ISO_8859_1);
      client.send(List.of("SET", "k", text));
      client.send(List.of("GET", "k"));
      client.send(List.of("SET", "k", "changed before the reply has left"));
      assertThat(client.receive()).hasToString("+OK");
      assertThat(client.receive().asText().equals(text)).as("%d bytes", bytes).isTrue();
      assertThat(client.receive()).hasToString("+OK");
    }
  }

  @Test
  void aClientThatDoesNotReadIsHeldBackAndLosesNothing() {
    RespClient slow = larder.connect();
    RespClient other = larder.connect();
    other.run("SETRANGE big 99999 x");
    int requests = 1_000;
    for (int i = 0; i < requests; i++) {
      slow.sendRaw("GET big\r\nINCR served\r\n");
    }
    assertThat(slow.receive().asText()).hasSize(100_000);
    for (int i = 0; i < 100; i++) {
      assertThat(other.run("INCRBY served 0").asLong()).isLessThan(requests / 2);
    }
    for (int i = 1; i < requests; i++) {
      assertThat(slow.receive().asLong()).isEqualTo(i);
      assertThat(slow.receive().asText()).hasSize(100_000);
    }
  }

  @Test
  void aWholePipelineMayBeWrittenBeforeAnyReplyIsRead() {
    RespClient client = larder.connect();
    String padding = "x".repeat(4_000);
    IntStream.range(0, 5_000).forEach(i -> client.send(List.of("ECHO", i + padding)));
    IntStream.range(0, 5_000)
        .forEach(i -> assertThat(client.receive().asText()).isEqualTo(i + padding));
  }

  @Test
  void loopsHandEveryElementToExactlyOneWaiter() throws Exception {
    int pairs = 3;
    int each = 300;
    var taken = new ArrayList<Future<List<Long>>>();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int pair = 0; pair < pairs; pair++) {
        RespClient consumer = larder.connect();
        RespClient producer = larder.connect();
        taken.add(
            threads.submit(
                () ->
                    Stream.generate(() -> consumer.run("BLPOP q 0").asList().getLast().asLong())
                        .limit(each)
                        .toList()));
        threads.execute(
            () ->
                IntStream.range(0, each)
                    .forEach(_ -> producer.run("RPUSH q " + producer.run("INCR n").asLong())));
      }
    }
    assertThat(taken.stream().map(Future::resultNow).flatMap(List::stream).sorted())
        .containsExactlyElementsOf(LongStream.rangeClosed(1, (long) pairs * each).boxed().toList());
  }

  @Test
  void aCrowdOfClientsEachGetTheirOwnRepliesInOrder() {
    List<RespClient> crowd = Stream.generate(larder::connect).limit(300).toList();
    crowd.forEach(client -> client.run("PING"));
    // The others' requests pile up behind this one, and so arrive in one poll.
    crowd.getFirst().send(List.of("EVAL", "for i = 1, 5e6 do end", "0"));
    for (int i = 0; i < crowd.size(); i++) {
      crowd.get(i).send(List.of("INCRBY", "n" + i, "" + i));
      crowd.get(i).send(List.of("EVAL", "return redis.call('INCR', KEYS[1])", "1", "n" + i));
      crowd.get(i).send(List.of("INCR", "n" + i));
      crowd.get(i).flush();
    }
    crowd.getFirst().receive();
    for (int i = 0; i < crowd.size(); i++) {
      assertThat(Stream.generate(crowd.get(i)::receive).limit(3).map(Reply::asLong))
          .containsExactly(i + 0L, i + 1L, i + 2L);
    }
  }

  @Test
  void requestsBehindABlockedOneWaitForIt() {
    RespClient waiter = larder.connect();
    waiter.sendRaw("PING\r\nBLPOP q 1\r\nECHO after\r\n");
    assertThat(waiter.receive()).hasToString("+PONG");
    larder.clock.advance(Duration.ofMillis(1001));
    assertThat(waiter.receive()).hasToString("*nil");
    assertThat(waiter.receive()).hasToString("\"after\"");
  }

  @Test
  void aWaiterThatHangsUpTakesNothing() throws IOException {
    assertThat(exchange("BLPOP q 0\r\n")).isEmpty();
    RespClient client = larder.connect();
    client.run("RPUSH q a");
    assertThat(client.run("LLEN q")).hasToString(":1");
  }

  /// Sends all that there is to send, and reads until the server closes.
  private String exchange(String bytes) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), larder.server.port())) {
      socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
