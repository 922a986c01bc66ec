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

  /// @param address where logs say that its requests come from
  public LocalClient(Engine engine, String address) {
    this.engine = engine;
    link =
        new MemoryLink(MOST_REPLY_BYTES) {
          @Override
          public String remoteAddress() {
            return address;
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
    try {
      batch.requests().add(List.of(words));
      batch.accept(session);
      engine.execute(batch);
      return link.replies().written() == 0
          ? HELD_BACK
          : Reply.read(new ByteArrayInputStream(link.replies().toArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      batch.clear();
      link.replies().clear();
    }
  }

  /// The keys of a request that only reads, without running it. Any other request has none.
  public List<String> keysReadBy(List<String> words) {
    var keys = new ArrayList<String>();
    try {
      batch.requests().add(words);
      batch.accept(session);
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
}
