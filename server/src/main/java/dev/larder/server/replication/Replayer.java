package dev.larder.server.replication;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.larder.engine.Engine;
import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Command;
import dev.larder.resp.Reply;
import dev.larder.resp.RequestParser;
import dev.larder.resp.Requests;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.store.NativeBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Runs a primary's stream on the engine, as the session of type `master`. It belongs to one
/// thread, which parses outside the engine lock.
final class Replayer extends MemoryLink {
  private static final int BATCHES_PER_UPKEEP = 16;
  private static final int KEPT_INPUT_BYTES = 1 << 20;

  /// What has been received, from the first request on that has yet to take effect.
  final NativeBuffer input = new NativeBuffer();

  private final Engine engine;
  private final PrimaryLink link;
  private final Follower.Destination destination;
  private final RequestParser parser = new RequestParser();
  private final Batch batch;
  private final long[] ends = new long[Requests.CAPACITY];
  private final Command multi;
  private final Command exec;
  private final Command replconf;
  private @Nullable Session session;

  /// Places in the input: up to the first it has taken effect, up to the second it has been run or
  /// queued, and up to the third it has been parsed.
  private long applied;

  private long ran;
  private long parsed;

  private boolean inTransaction;
  private boolean questioned;
  private int batches;

  Replayer(Engine engine, PrimaryLink link, Follower.Destination destination) {
    this.engine = engine;
    this.link = link;
    this.destination = destination;
    batch = engine.newBatch();
    multi = engine.commands().named("multi").orElseThrow();
    exec = engine.commands().named("exec").orElseThrow();
    replconf = engine.commands().named("replconf").orElseThrow();
    parser.limit(Long.MAX_VALUE, true);
  }

  /// Needs the engine lock.
  void open(int database) {
    session = engine.sessions().open(this);
    session.type = ClientType.MASTER;
    session.replaying = true;
    session.database = database < engine.keyspace().databaseCount() ? database : 0;
    session.authenticate(Session.DEFAULT_USER);
  }

  /// Needs the engine lock.
  void closeSession() {
    if (session != null) {
      engine.sessions().close(session);
    }
  }

  /// Runs every whole request of the input, and returns false if one has to be tried again later.
  boolean replay(SnapshotLoads.Turns turns) {
    while (parseBatch()) {
      boolean held = !turns.tryRun(this::execute) || ran < parsed;
      batch.clear();
      if (held) {
        parsed = ran;
        parser.reset();
        return false;
      }
    }
    if (applied > 0) {
      input.dropFront(applied);
      ran -= applied;
      parsed -= applied;
      applied = 0;
    }
    if (input.size() == 0 && input.capacity() > KEPT_INPUT_BYTES) {
      input.close();
    }
    return true;
  }

  /// Whether the primary has asked for an acknowledgement since the last call.
  boolean wasQuestioned() {
    boolean was = questioned;
    questioned = false;
    return was;
  }

  @Override
  public String remoteAddress() {
    return link.remoteAddress();
  }

  @Override
  public String localAddress() {
    return link.localAddress();
  }

  @Override
  public long inputBytes() {
    return Math.max(0, input.size() - ran);
  }

  @Override
  public void abort() {
    link.close();
  }

  @Override
  public void close() {
    batch.close();
    super.close();
    input.close();
  }

  private boolean parseBatch() {
    long start = input.address();
    for (long at = parsed; at < input.size() && !batch.isFull(); ) {
      long next = parser.parse(start + at, start + input.size(), batch.requests());
      if (next == RequestParser.INCOMPLETE) {
        break;
      }
      at = next - start;
      if (batch.requests().size() > batch.size()) {
        ends[batch.size()] = at;
        batch.accept(requireNonNull(session));
        parsed = at;
      }
    }
    return batch.size() > 0;
  }

  private void execute() {
    long errors = engine.stats().errors();
    engine.execute(batch);
    long from = applied;
    for (int request = 0; request < batch.size() && !batch.isDeferred(request); request++) {
      Command command = batch.command(request);
      inTransaction = multi.equals(command) || (inTransaction && !exec.equals(command));
      questioned |= replconf.equals(command);
      ran = ends[request];
      applied = inTransaction ? applied : ran;
    }
    if (applied > from) {
      destination.applied(input.address() + from, applied - from, requireNonNull(session).database);
    }
    if (engine.stats().errors() > errors) {
      firstError().ifPresent(destination::failed);
    }
    replies().clear();
    if (++batches % BATCHES_PER_UPKEEP == 0) {
      engine.upkeep();
    }
  }

  private Optional<String> firstError() {
    var in = new ByteArrayInputStream(replies().toArray());
    try {
      while (in.available() > 0) {
        Optional<String> error = errorIn(Reply.read(in));
        if (error.isPresent()) {
          return error;
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<String> errorIn(Reply reply) {
    if (reply.isError()) {
      return Optional.of(reply.asText());
    }
    return requireNonNullElse(reply.elements(), List.<Reply>of()).stream()
        .flatMap(part -> errorIn(part).stream())
        .findFirst();
  }
}
