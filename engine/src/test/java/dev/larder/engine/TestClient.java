package dev.larder.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.resp.Reply;
import dev.larder.resp.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/// A session on an engine, with no socket between them.
public final class TestClient extends MemoryLink {
  private final Engine engine;
  private final Batch batch;
  public final Session session;

  public TestClient(Engine engine) {
    this.engine = engine;
    batch = engine.newBatch();
    session = engine.sessions().open(this);
  }

  /// Runs a command that is spelled as at the prompt of `redis-cli`.
  public Reply run(String line) {
    return call(Words.split(line).orElseThrow());
  }

  public Reply call(List<String> words) {
    assertThat(send(words)).as("%s ran", words).isTrue();
    List<Reply> received = receive();
    assertThat(received).hasSize(1);
    return received.getFirst();
  }

  /// Runs a command that has to wait for its reply.
  public void block(String line) {
    assertThat(send(Words.split(line).orElseThrow())).as("%s ran", line).isTrue();
    assertThat(receive()).as("the reply to %s", line).isEmpty();
  }

  /// Offers a request, and tells whether the engine ran it.
  public boolean send(List<String> words) {
    batch.requests().add(words);
    batch.accept(session);
    engine.execute(batch);
    boolean ran = !batch.isDeferred(0);
    batch.clear();
    return ran;
  }

  /// Every reply that has not been taken yet.
  public List<Reply> receive() {
    byte[] bytes = replies().toArray();
    replies().clear();
    return decode(bytes);
  }

  static List<Reply> decode(byte[] bytes) {
    var in = new ByteArrayInputStream(bytes);
    var decoded = new ArrayList<Reply>();
    try {
      while (in.available() > 0) {
        decoded.add(Reply.read(in));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return decoded;
  }

  @Override
  public String remoteAddress() {
    return "127.0.0.1:" + (50_000 + session.id);
  }

  @Override
  public String localAddress() {
    return "127.0.0.1:6379";
  }

  @Override
  public void abort() {
    engine.sessions().close(session);
  }

  @Override
  public void close() {
    abort();
    batch.close();
    super.close();
  }
}
