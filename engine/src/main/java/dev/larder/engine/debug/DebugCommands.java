package dev.larder.engine.debug;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.PROTECTED;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.expiry.Expirer;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Recency;
import dev.larder.store.Bytes;
import dev.larder.store.Glob;
import dev.larder.store.NativeBuffer;
import java.util.List;
import java.util.random.RandomGenerator;

/// `DEBUG`. A feature adds a [#subcommand] of its own through `CommandTable.extend`.
public final class DebugCommands {
  private static final BytesArg KEY = Arg.string("key");
  private static final BytesArg TEXT = Arg.string("text");
  private static final BytesArg TYPE = Arg.string("type");
  private static final BytesArg PREFIX = Arg.string("prefix");
  private static final LongArg SWITCH = Arg.integer("enabled");
  private static final LongArg COUNT = nonNegative("count");
  private static final LongArg SIZE = nonNegative("size");
  private static final int RANDOM_MATCHES = 100_000;

  private final Expirer expirer;

  public DebugCommands(Expirer expirer) {
    this.expirer = expirer;
  }

  /// Starts to declare `DEBUG word`, which runs only as `enable-debug-command` allows.
  public static CommandBuilder subcommand(String word) {
    return guarded("DEBUG " + word).flags(LOADING).onMismatch(Command.Mismatch.SEE_HELP);
  }

  public List<Command> all() {
    return List.of(
        guarded("DEBUG")
            .flags(LOADING)
            .complexity("Depends on the subcommand")
            .summary("Serves test suites. It is off unless enable-debug-command allows it.")
            .subcommands(
                subcommand("DIGEST")
                    .complexity("O(size of all data)")
                    .summary(
                        "Gives a checksum of all data, to compare with that of another Larder.")
                    .handler(call -> call.reply().simple(Digests.ofAll(call.keyspace()))),
                subcommand("DIGEST-VALUE")
                    .args(optional(repeated(KEY)))
                    .complexity("O(size of the values)")
                    .summary("Gives a checksum of each key's value.")
                    .handler(DebugCommands::digestValues),
                subcommand("ERROR")
                    .args(TEXT)
                    .complexity("O(1)")
                    .summary("Answers with the text as an error.")
                    .handler(call -> call.reply().error(call.get(TEXT).text())),
                subcommand("OBJECT")
                    .args(KEY)
                    .complexity("O(1)")
                    .summary("Gives a key's address, encoding and time of last use.")
                    .handler(DebugCommands::object),
                guarded("DEBUG POPULATE") // Not while loading: its keys could come again.
                    .onMismatch(Command.Mismatch.SEE_HELP)
                    .args(COUNT, optional(PREFIX), optional(SIZE))
                    .replayedAsChanges()
                    .complexity("O(count)")
                    .summary(
                        "Creates those of the strings key:0, key:1 and so on that are missing.")
                    .handler(DebugCommands::populate),
                subcommand("PROTOCOL")
                    .args(TYPE)
                    .complexity("O(1)")
                    .summary("Answers with a sample of one of RESP3's types.")
                    .handler(call -> ProtocolSamples.write(call.get(TYPE).text(), call.reply())),
                subcommand("SET-ACTIVE-EXPIRE")
                    .args(SWITCH)
                    .complexity("O(1)")
                    .summary("With 0, leaves expired keys in memory until they are touched.")
                    .handler(this::setActiveExpire),
                subcommand("STRINGMATCH-LEN")
                    .complexity("O(random patterns tried)")
                    .summary("Runs the pattern matcher on random input.")
                    .handler(DebugCommands::matchAtRandom))
            .container());
  }

  private static CommandBuilder guarded(String name) {
    return Command.named(name).flags(ADMIN, NO_SCRIPT, STALE, PROTECTED).since("1.0.0");
  }

  private static LongArg nonNegative(String name) {
    return Arg.integer(name)
        .between(0, Long.MAX_VALUE)
        .failingWith("value is out of range, must be positive");
  }

  private static void digestValues(Call call) {
    call.reply().array(call.count(KEY));
    for (int i = 0; i < call.count(KEY); i++) {
      call.reply()
          .simple(
              Digests.ofValue(call.keyspace(), call.database().peek(key(call, call.get(KEY, i)))));
    }
  }

  private static void object(Call call) {
    long entry = call.database().stored(key(call, call.get(KEY)));
    if (entry == Entry.ABSENT) {
      throw new CommandException("no such key");
    }
    Recency recency = call.keyspace().recency();
    long idle = recency.idleSeconds(entry);
    call.reply()
        .simple(
            "Value at:0x"
                + Long.toHexString(entry)
                + " refcount:1 encoding:"
                + call.keyspace().typeOf(entry).encoding(entry)
                + " lru:"
                + (recency.second() - idle)
                + " lru_seconds_idle:"
                + idle);
  }

  private static void populate(Call call) {
    long count = call.get(COUNT);
    long size = call.getOr(SIZE, 0);
    if (size > call.settings().longestBulkBytes) {
      throw new CommandException("string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    byte[] prefix =
        ((call.has(PREFIX) ? call.get(PREFIX).text() : "key") + ":").getBytes(ISO_8859_1);
    byte[] valuePrefix = "value:".getBytes(ISO_8859_1);
    try (var value = new NativeBuffer()) {
      for (long n = 0; n < count; n++) {
        Key key = key(call, call.scratch().append(prefix).appendDecimal(n).bytes());
        if (!call.database().contains(key)) {
          value.clear().append(valuePrefix).appendDecimal(n);
          call.strings().put(key, size == 0 ? value.bytes() : cutOrPad(value, size), Deadline.NONE);
        }
      }
    }
    call.reply().ok();
  }

  private static Bytes cutOrPad(NativeBuffer value, long size) {
    long missing = size - value.size();
    if (missing > 0) {
      value.extendWithZeros(missing);
    }
    value.truncate(size);
    return value.bytes();
  }

  private void setActiveExpire(Call call) {
    expirer.setActive(call.get(SWITCH) != 0);
    call.reply().ok();
  }

  private static void matchAtRandom(Call call) {
    for (int i = 0; i < RANDOM_MATCHES; i++) {
      new Glob(randomPattern(call.random()))
          .matches(call.scratch().append(randomPattern(call.random())).bytes());
    }
    call.reply().simple("Apparently Redis did not crash: test passed");
  }

  private static byte[] randomPattern(RandomGenerator random) {
    String alphabet = "ab*?[]^-\\";
    var pattern = new byte[random.nextInt(32)];
    for (int i = 0; i < pattern.length; i++) {
      pattern[i] = (byte) alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return pattern;
  }

  /// As in Redis, these names are not declared as keys: they are neither routed nor checked by
  /// ACLs.
  private static Key key(Call call, Bytes name) {
    return call.keyspace().newKey().moveTo(name.address(), name.length(), Key.UNHASHED);
  }
}
