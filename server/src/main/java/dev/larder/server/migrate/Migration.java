package dev.larder.server.migrate;

import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static dev.larder.engine.command.Syntax.sequence;

import dev.larder.engine.Engine;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.KeyPlace;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.WordCursor;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.resp.RespBuffer;
import dev.larder.server.migrate.Targets.Address;
import dev.larder.server.security.Tls;
import dev.larder.store.Decimal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The command `MIGRATE`. Its methods need the engine lock.
public final class Migration implements AutoCloseable {
  private static final int FIRST_OPTION_WORD = 6;
  private static final long DEFAULT_TIMEOUT_MILLIS = 1000;

  private static final BytesArg HOST = Arg.string("host");
  private static final LongArg PORT = Arg.integer("port");
  private static final KeyArg KEY = Arg.key("key", RW, ACCESS, DELETE);
  private static final LongArg DATABASE = Arg.integer("destination-db");
  private static final LongArg TIMEOUT = Arg.integer("timeout");
  private static final Flag COPY = Arg.flag("COPY");
  private static final Flag REPLACE = Arg.flag("REPLACE");
  private static final Flag KEYS = Arg.flag("KEYS");
  private static final BytesArg PASSWORD = Arg.string("password");

  private record Options(boolean copying, boolean replacing, List<String> credentials) {}

  private final Engine engine;
  private final Tls tls;
  private final Targets targets = new Targets();

  public Migration(Engine engine, Tls tls) {
    this.engine = engine;
    this.tls = tls;
    engine.commands().add("generic", List.of(command()));
    engine
        .info()
        .add(InfoSection.STATS, fields -> fields.put("migrate_cached_sockets", targets.size()));
    engine.addChore(
        () -> {
          targets.closeStale(engine.keyspace().now());
          return Long.MAX_VALUE;
        });
  }

  @Override
  public void close() {
    targets.close();
  }

  private Command command() {
    return Command.named("MIGRATE")
        .args(
            HOST,
            PORT,
            KEY,
            DATABASE,
            TIMEOUT,
            optional(COPY),
            optional(REPLACE),
            optional(
                oneOf(
                    "authentication",
                    after("AUTH", PASSWORD),
                    after("AUTH2", Arg.string("username"), PASSWORD))),
            optional(sequence("keys", KEYS, repeated(KEY))))
        .acl(KEYSPACE, DANGEROUS)
        .flags(WRITE)
        .replayedAsChanges()
        .since("2.6.0")
        .complexity("O(size of the values), and the wait for the other server")
        .summary("Moves or copies keys to another server, while all clients wait.")
        .handler(this::migrate);
  }

  private void migrate(Call call) {
    Options options = readOptions(call);
    long timeoutMillis = call.get(TIMEOUT) > 0 ? call.get(TIMEOUT) : DEFAULT_TIMEOUT_MILLIS;
    long database = call.get(DATABASE);
    try (var restores = new RespBuffer()) {
      List<Integer> keyWords = writeRestores(call, options, restores);
      if (keyWords.isEmpty()) {
        call.reply().simple("NOKEY");
        return;
      }
      var address =
          new Address(call.get(HOST).text(), portOf(call), options.credentials, tls.migrating());
      Target target = connect(address, timeoutMillis);
      Optional<String> refusal;
      try {
        // First and alone, since after a failed SELECT the keys would land in another database.
        refusal = target.prepare(options.credentials, database, timeoutMillis);
        if (refusal.isEmpty()) {
          target.write(restores, timeoutMillis);
          refusal = removeAcknowledged(call, options, keyWords, target, timeoutMillis);
        }
      } catch (IOException e) {
        target.close();
        throw new CommandException(
            "IOERR",
            "error or timeout %s to target instance"
                .formatted(target.isWriting() ? "writing" : "reading"));
      } catch (RuntimeException | Error e) {
        target.close();
        throw e;
      }
      targets.keep(address, target, call.now());
      if (refusal.isPresent()) {
        throw new CommandException("Target instance replied with error: " + refusal.get());
      }
    }
    call.reply().ok();
  }

  private static Options readOptions(Call call) {
    boolean copying = false;
    boolean replacing = false;
    List<String> credentials = List.of();
    for (var words = new WordCursor(call, FIRST_OPTION_WORD); words.hasNext(); ) {
      if (words.take(COPY.word(), 0)) {
        copying = true;
      } else if (words.take(REPLACE.word(), 0)) {
        replacing = true;
      } else if (words.take("AUTH", 1)) {
        credentials = List.of(nextSecret(call, words));
      } else if (words.take("AUTH2", 2)) {
        credentials = List.of(nextSecret(call, words), nextSecret(call, words));
      } else if (!words.take(KEYS.word(), 0)) {
        throw CommandException.syntax();
      } else if (call.get(KEY).length() > 0) {
        throw new CommandException(
            "When using MIGRATE KEYS option, the key argument must be set to the empty string");
      } else {
        break;
      }
    }
    return new Options(copying, replacing, credentials);
  }

  private static String nextSecret(Call call, WordCursor words) {
    call.redact(words.position());
    return words.next().text();
  }

  /// Gives the words that name the keys that exist.
  private List<Integer> writeRestores(Call call, Options options, RespBuffer out) {
    var keyWords = new ArrayList<Integer>();
    for (KeyPlace place : KeyPlace.allIn(call, 0, call.command())) {
      Key key = call.keyAt(place.word());
      long entry = call.database().read(key);
      if (entry != Entry.ABSENT) {
        long deadline = Entry.deadline(entry);
        out.array(options.replacing ? 5 : 4);
        out.bulk("RESTORE");
        out.bulk(key);
        // The time left, since the two servers' clocks may differ.
        out.bulkDecimal(deadline == Deadline.NONE ? 0 : Math.max(1, deadline - call.now()));
        engine.rdb().payloads().writeValue(entry, out);
        if (options.replacing) {
          out.bulk(REPLACE.word());
        }
        keyWords.add(place.word());
      }
    }
    return keyWords;
  }

  /// Gives the target's first error.
  private static Optional<String> removeAcknowledged(
      Call call, Options options, List<Integer> keyWords, Target target, long timeoutMillis)
      throws IOException {
    Optional<String> first = Optional.empty();
    for (int word : keyWords) {
      Optional<String> error = target.readError(timeoutMillis);
      if (error.isEmpty() && !options.copying) {
        call.database().remove(call.keyAt(word));
      }
      first = first.or(() -> error);
    }
    return first;
  }

  private static int portOf(Call call) {
    long port = Decimal.parse(call.text(PORT));
    if (port < 1 || port > 0xFFFF) {
      throw cannotConnect();
    }
    return (int) port;
  }

  private Target connect(Address address, long timeoutMillis) {
    try {
      return targets.take(address, timeoutMillis);
    } catch (IOException e) {
      throw cannotConnect();
    }
  }

  private static CommandException cannotConnect() {
    return new CommandException("IOERR", "error or timeout connecting to the client");
  }
}
