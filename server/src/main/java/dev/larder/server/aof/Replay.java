package dev.larder.server.aof;

import dev.larder.engine.Engine;
import dev.larder.engine.client.MemoryLink;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Runner;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Intake;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.Reply;
import dev.larder.resp.Requests;
import dev.larder.resp.RespBuffer;
import dev.larder.resp.Words;
import dev.larder.server.aof.CommandReader.DamageException;
import dev.larder.server.config.FileErrors;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Runs the commands of one of a log's files, or only counts them. [#loadSome] needs the engine
/// lock.
final class Replay implements SnapshotLoads.Source, Closeable {
  /// These say that this server cannot do what the log's did. Other errors depend on the data, and
  /// a sound log has them if a script has kept some of its writes out.
  private static final Pattern FATAL =
      Pattern.compile(
          "(OOM|NOSCRIPT) .*|ERR (syntax|internal|unknown|Unsupported|wrong number|DB index|DUMP"
              + " payload|Bad data|invalid (first|second) DB).*");

  /// Bounds the memory that a wrong guess takes until the end of the file.
  private static final double MOST_FORESEEN_GROWTH = 8;

  private final Keyspace keyspace;
  private final Intake intake;
  private final Path file;
  private final boolean running;
  private final Runner runner;
  private final CommandReader reader;
  private final Batch batch;
  private final MemoryLink link = new MemoryLink();
  private final Session session;
  private final long[] offsets = new long[Requests.CAPACITY];
  private @Nullable Command lastAllowed;
  private long commands;
  private long failures;
  private String firstFailure = "";

  /// @param offset where the commands begin
  Replay(Engine engine, Path file, long offset, boolean running) throws IOException {
    this.file = file;
    this.running = running;
    try {
      reader = new CommandReader(file, offset, engine.commands());
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + FileErrors.reason(e), e);
    }
    keyspace = engine.keyspace();
    intake = new Intake(keyspace);
    runner = engine.runner();
    batch = runner.newNestedBatch();
    session = engine.sessions().unlisted(link);
    session.replaying = true;
  }

  @Override
  public boolean loadSome() throws IOException {
    try {
      Database database = keyspace.database(session.database);
      long keysBefore = database.size();
      long positionBefore = position();
      while (reader.next(batch.requests())) {
        accept();
        if (batch.isFull()) {
          runBatch();
        }
      }
      runBatch();
      foresee(database, database.size() - keysBefore, position() - positionBefore);
      if (reader.advance()) {
        return true;
      }
      intake.trim();
      return false;
    } catch (DamageException e) {
      throw failure(e.offset, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw failure(position(), FileErrors.reason(e));
    } catch (MemoryRefusedException e) {
      throw failure(position(), String.valueOf(e.getMessage()));
    }
  }

  @Override
  public long position() {
    return reader.position();
  }

  @Override
  public long fileBytes() {
    return reader.fileBytes();
  }

  /// In the end: whether the file stops within a command or a transaction, from [#position] on.
  boolean isTorn() {
    return position() < fileBytes();
  }

  long commands() {
    return commands;
  }

  /// Says which commands failed without stopping the replay, if any did.
  Optional<String> failures() {
    return failures == 0
        ? Optional.empty()
        : Optional.of(failures + " of the commands in " + file + " failed, first " + firstFailure);
  }

  IOException failure(long offset, String problem) {
    return new IOException(
        "Cannot load %s: at byte %d of %d, %s".formatted(file, offset, fileBytes(), problem));
  }

  @Override
  public void close() throws IOException {
    batch.close();
    link.close();
    reader.close();
  }

  @SuppressWarnings("ReferenceEquality")
  private void accept() throws DamageException {
    int request = batch.size();
    offsets[request] = reader.lastOffset();
    batch.accept(session);
    commands++;
    Command command = batch.command(request);
    Requests requests = batch.requests();
    if (command == null) {
      Bytes name = requests.word(requests.firstWord(request), new Bytes());
      throw new DamageException(offsets[request], CommandReader.unknown(name));
    }
    if (command != lastAllowed && !belongsInLog(command)) {
      throw new DamageException(offsets[request], command.name() + " has no place in a log");
    }
    lastAllowed = command;
    if (!command.accepts(requests.wordCount(request))) {
      throw new DamageException(
          offsets[request], command.name() + " has the wrong number of arguments");
    }
  }

  /// A file must not be able to configure or stop the server, or make it connect anywhere.
  private static boolean belongsInLog(Command command) {
    return switch (command.name()) {
      case "select", "ping", "script|load", "script|flush" -> true;
      case "migrate" -> false;
      default ->
          command.is(CommandFlag.WRITE)
              || command.is(CommandFlag.READ_ONLY)
              || command.is(CommandFlag.MAY_REPLICATE)
              || command.is(CommandFlag.RUNS_SCRIPT);
    };
  }

  private void runBatch() throws IOException {
    if (running) {
      runner.runNested(batch);
      if (mayHaveError(link.replies())) {
        noteErrors();
      }
      link.replies().clear();
    }
    batch.clear();
  }

  /// A log does not say how many keys it makes, and growing an index step by step reads each key
  /// several times. So the rest of the file is taken to go on as the last slice did.
  private void foresee(Database database, long newKeys, long bytes) {
    double keys =
        database.size() + (double) newKeys / Math.max(1, bytes) * (fileBytes() - position());
    if (keys > 2.0 * database.size() && keys < MOST_FORESEEN_GROWTH * database.size()) {
      intake.expect(database, (long) keys);
    }
  }

  private static boolean mayHaveError(RespBuffer replies) {
    for (long at = replies.address(), end = at + replies.written(); at < end; at++) {
      if (Memory.getByte(at) == '-'
          && (at == replies.address() || Memory.getByte(at - 1) == '\n')) {
        return true;
      }
    }
    return false;
  }

  private void noteErrors() throws IOException {
    var replies = new ByteArrayInputStream(link.replies().toArray());
    for (int request = 0; request < batch.size(); request++) {
      Reply reply = Reply.read(replies);
      if (reply.isError()) {
        Command command = batch.call(request).command();
        String problem = command.name() + " fails with " + Words.quote(reply.asText());
        if (command.name().startsWith("function|") || FATAL.matcher(reply.asText()).matches()) {
          throw new DamageException(offsets[request], problem);
        }
        if (failures++ == 0) {
          firstFailure = "at byte " + offsets[request] + ": " + problem;
        }
      }
    }
  }
}
