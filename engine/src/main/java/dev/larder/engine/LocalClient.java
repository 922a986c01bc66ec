package dev.larder.engine;

import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.resp.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A session without a socket, which is no listed client and is held to its user's permissions like
/// any other. It speaks RESP3, and needs the engine lock.
public final class LocalClient implements AutoCloseable {
  private static final long MOST_REPLY_BYTES = 2 << 20;
  private static final Reply HELD_BACK =
      new Reply('-', "TRYAGAIN The server holds such requests back for now", null);

  private final Engine engine;
  private final MemoryLink link;
  private final Session session;
  private final Batch batch;
  private @Nullable Supplier<byte[]> lateReply;

  /// @param address where logs say that its requests come from
  public LocalClient(Engine engine, String address) {
    this.engine = engine;
    link =
        new MemoryLink(MOST_REPLY_BYTES) {
          @Override
          public String remoteAddress() {
            return address;
          }

          @Override
          public boolean takesOver(Supplier<byte[]> reply) {
            lateReply = reply;
            return true;
          }
        };
    link.replies().setProtocol(3);
    session = engine.sessions().unlisted(link);
    batch = engine.newBatch();
  }

  public Session session() {
    return session;
  }

  /// Never waits: a request that would have to gets an error.
  public Reply call(String... words) {
    return begin(words).get();
  }

  /// As [#call], and leaves what needs no lock to the result, which outlives this client.
  public Supplier<Reply> begin(String... words) {
    try {
      accept(List.of(words));
      engine.execute(batch);
      byte[] written = link.replies().toArray();
      Supplier<byte[]> late = lateReply;
      return () -> parse(late == null ? written : late.get());
    } finally {
      lateReply = null;
      batch.clear();
      link.replies().clear();
    }
  }

  /// Whether its user may send a request. Unlike a refusal, asking leaves no trace in `ACL LOG`.
  public boolean mayCall(String... words) {
    try {
      accept(List.of(words));
      return batch.command(0) != null && engine.access().permits(batch.call(0));
    } finally {
      batch.clear();
    }
  }

  /// The keys of a request that only reads, without running it. Any other request has none.
  public List<String> keysReadBy(List<String> words) {
    var keys = new ArrayList<String>();
    try {
      accept(words);
      Command command = batch.command(0);
      if (command != null
          && command.accepts(words.size())
          && command.is(CommandFlag.READ_ONLY)
          && !command.is(CommandFlag.RUNS_SCRIPT)) {
        batch.call(0).forEachKey(key -> keys.add(key.text()));
      }
      return keys;
    } finally {
      batch.clear();
    }
  }

  @Override
  public void close() {
    engine.sessions().close(session);
    batch.close();
    link.close();
  }

  private void accept(List<String> words) {
    batch.requests().add(words);
    batch.accept(session);
  }

  private static Reply parse(byte[] reply) {
    try {
      return reply.length == 0 ? HELD_BACK : Reply.read(new ByteArrayInputStream(reply));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
