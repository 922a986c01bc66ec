package dev.larder.engine.transaction;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Runner;
import dev.larder.engine.command.Traits;
import dev.larder.resp.RequestParser;
import dev.larder.resp.RespBuffer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// The commands that a session has queued since `MULTI`. One object serves transaction after
/// transaction.
final class Transaction implements Traits, AutoCloseable {
  private final Session session;
  private final RequestParser parser;
  private final RespBuffer queue = new RespBuffer();
  private int size;
  private long anyFlags;
  private long allFlags;
  private boolean spoiled;

  /// @param parser reads the queue back. The queue holds only whole requests, so all sessions can
  ///   share one.
  Transaction(Session session, RequestParser parser) {
    this.session = session;
    this.parser = parser;
  }

  void begin() {
    session.queueing = true;
    anyFlags = 0;
    allFlags = -1;
    spoiled = false;
  }

  int size() {
    return size;
  }

  /// Whether a command could not be queued, so that none may run.
  boolean isSpoiled() {
    return spoiled;
  }

  void spoil() {
    spoiled = true;
  }

  void add(Call call) {
    if (spoiled) {
      return;
    }
    // It stays spoiled if memory is refused half way.
    spoiled = true;
    queue.array(call.wordCount());
    for (int i = 0; i < call.wordCount(); i++) {
      queue.bulk(call.word(i));
    }
    spoiled = false;
    size++;
    long flags = call.command().flagBitsIn(call);
    anyFlags |= flags;
    allFlags &= flags;
    session.queuedBytes = queue.written();
  }

  void run(Batch batch, Runner runner) {
    session.queueing = false;
    long end = queue.address() + queue.written();
    for (long at = queue.address(); at < end; ) {
      try {
        at = fill(batch, at, end);
        runner.runNested(batch);
      } finally {
        batch.clear();
      }
    }
  }

  boolean anyMatch(Batch batch, IntPredicate test) {
    long end = queue.address() + queue.written();
    for (long at = queue.address(); at < end; ) {
      try {
        at = fill(batch, at, end);
        if (IntStream.range(0, batch.size()).anyMatch(test)) {
          return true;
        }
      } finally {
        batch.clear();
      }
    }
    return false;
  }

  void end() {
    queue.clear();
    size = 0;
    session.queueing = false;
    session.queuedBytes = 0;
  }

  @Override
  public boolean any(CommandFlag flag) {
    return (anyFlags & flag.bit()) != 0;
  }

  @Override
  public boolean all(CommandFlag flag) {
    return (allFlags & flag.bit()) != 0;
  }

  @Override
  public void close() {
    end();
    queue.close();
  }

  private long fill(Batch batch, long from, long end) {
    long at = from;
    while (at < end && !batch.isFull()) {
      at = parser.parse(at, end, batch.requests());
      batch.accept(session);
    }
    return at;
  }
}
