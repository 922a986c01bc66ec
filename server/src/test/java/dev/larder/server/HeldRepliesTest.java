package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeldRepliesTest implements Hold {
  private final TestServer test = new TestServer();
  private final Holds holds = test.server.engine().sessions().holds();
  private final RespClient writer = test.connect();
  private final RespClient reader = test.connect();
  private final Semaphore deliveries = new Semaphore(0);
  private volatile long safeOffset;
  private volatile long delivered;
  private volatile boolean holdsReaders;

  @Override
  public long safeOffset() {
    return safeOffset;
  }

  @Override
  public boolean holdsReaders() {
    return holdsReaders;
  }

  @Override
  public synchronized void deliver(long offset, boolean idle) {
    delivered = Math.max(delivered, offset);
    deliveries.release();
  }

  @Override
  public String refusal(long waitedMillis) {
    return waitedMillis >= 1000 ? "UNSAFE too late" : null;
  }

  @BeforeEach
  void hold() {
    test.server.change(
        () -> {
          test.server.engine().keyspace().effects().subscribe((_, _) -> {});
          holds.set(this, true);
        });
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void aWriterWaitsWhileReadersGoOn() {
    sendAndAwaitDelivery("SET k 1\r\n");
    writer.sendRaw("SET k 2\r\nQUIT\r\n");
    writer.flush();
    assertThat(reader.run("GET k")).hasToString("\"1\"");
    makeSafe(Long.MAX_VALUE);
    assertThat(replies(3)).containsExactly("+OK", "+OK", "+OK");
    assertThat(reader.run("GET k")).hasToString("\"2\"");
  }

  @Test
  void aReaderWaitsForWhatItSawIfTheHoldSaysSo() {
    holdsReaders = true;
    sendAndAwaitDelivery("SET k 1\r\n");
    deliveries.drainPermits();
    reader.sendRaw("GET k\r\n");
    reader.flush();
    deliveries.acquireUninterruptibly();
    assertThat(unsentBytesOnceAtLeast(12)).isEqualTo("+OK\r\n$1\r\n1\r\n".length());
    makeSafe(delivered);
    assertThat(reader.receive()).hasToString("\"1\"");
  }

  @Test
  void onlyTheUnsafeWritesOfAPipelineAreRefused() {
    makeSafe("*2\r\n$6\r\nSELECT\r\n$1\r\n0\r\n*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n".length());
    sendAndAwaitDelivery(
        "INCR n\r\nPING\r\nINCR n\r\nGET n\r\nMULTI\r\nINCR n\r\nEXEC\r\nSETNX n 0\r\nPING\r\n");
    test.clock.advance(Duration.ofSeconds(1));
    test.server.catchUp();
    String refused = "-UNSAFE too late";
    assertThat(replies(9))
        .containsExactly(
            ":1", "+PONG", refused, "\"2\"", "+OK", "+QUEUED", refused, refused, "+PONG");
    assertThat(writer.run("GET n")).hasToString("\"3\"");
  }

  @Test
  void liftingAHoldLetsRepliesGo() {
    sendAndAwaitDelivery("INCR n\r\n");
    test.server.change(() -> holds.set(this, false));
    assertThat(writer.receive()).hasToString(":1");
  }

  private void sendAndAwaitDelivery(String requests) {
    writer.sendRaw(requests);
    writer.flush();
    while (delivered == 0) {
      deliveries.acquireUninterruptibly();
    }
  }

  private long unsentBytesOnceAtLeast(long least) {
    long[] bytes = {0};
    while (bytes[0] < least) {
      Thread.onSpinWait();
      test.server.change(
          () ->
              bytes[0] =
                  test.server.engine().sessions().all().stream()
                      .mapToLong(session -> session.link.outputBytes())
                      .sum());
    }
    return bytes[0];
  }

  private void makeSafe(long offset) {
    safeOffset = offset;
    test.server.change(holds::review);
  }

  private List<String> replies(int count) {
    return Stream.generate(() -> writer.receive().toString()).limit(count).toList();
  }
}
