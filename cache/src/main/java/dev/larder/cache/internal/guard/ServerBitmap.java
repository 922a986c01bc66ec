package dev.larder.cache.internal.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.redis.Script;
import dev.larder.cache.internal.redis.Session;
import dev.larder.cache.internal.store.Background;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.Reply;
import io.lettuce.core.output.IntegerListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A bitmap in a plain string on the server. The header shares its key, so they are lost together.
///
///     live:   | layout id | stamp           | bits |
///     next:   | layout id | builder's token | bits set by writers since the build began |
///     upload: | zeros     | zeros           | bits found by the scan |
final class ServerBitmap implements Bitmap {
  private static final int HEADER_BYTES = 2 * Long.BYTES;
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final Duration BUILDER_LEASE = Duration.ofSeconds(10);
  private static final ProtocolKeyword BITFIELD_RO = () -> "BITFIELD_RO".getBytes(UTF_8);

  /// A bitmap that cannot take the bits, being full or laid out otherwise, must not stay to refuse.
  private static final Script SET =
      new Script(
          """
          for k = 1, 2 do
            local layout = redis.call('GETRANGE', KEYS[k], 0, 7)
            for i = 2, layout == '' and 0 or #ARGV do
              if layout ~= ARGV[1] or type(redis.pcall('SETBIT', KEYS[k], ARGV[i], 1)) == 'table' then
                redis.call('DEL', KEYS[k])
                break
              end
            end
          end
          return 1
          """);

  private static final Script BEGIN =
      new Script(
          """
          local needless = redis.call('EXISTS', KEYS[2]) == 1 or redis.call('GETRANGE', KEYS[1], 0, 15) == ARGV[2]
          if needless and ARGV[3] == 'false' then return 0 end
          redis.call('SET', KEYS[2], ARGV[1], 'PX', ARGV[4])
          redis.call('DEL', KEYS[3])
          return 1
          """);

  private static final Script RENEW =
      forBuilder(
          """
          redis.call('PEXPIRE', KEYS[2], ARGV[2])
          redis.call('PEXPIRE', KEYS[3], ARGV[2])
          """);

  private static final Script APPEND =
      forBuilder(
          """
          if redis.call('STRLEN', KEYS[3]) ~= tonumber(ARGV[2]) then return 0 end
          redis.call('APPEND', KEYS[3], ARGV[3])
          redis.call('PEXPIRE', KEYS[3], ARGV[4])
          """);

  private static final Script FINISH =
      forBuilder(
          """
          if redis.call('STRLEN', KEYS[3]) ~= tonumber(ARGV[2]) then return 0 end
          redis.call('BITOP', 'OR', KEYS[1], KEYS[2], KEYS[3])
          redis.call('SETRANGE', KEYS[1], 0, ARGV[3])
          redis.call('DEL', KEYS[2], KEYS[3])
          """);

  private final RedisStore store;
  private final Environment environment;
  private final Layout layout;
  private final String live;
  private final List<String> keys;

  ServerBitmap(RedisStore store, Environment environment, KeyNames names, Layout layout) {
    this.store = store;
    this.environment = environment;
    this.layout = layout;
    live = names.pinned("guard");
    keys = List.of(live, names.pinned("guard-next"), names.pinned("guard-upload"));
  }

  @Override
  public Reply<Verdict> test(long stamp, int[] offsets) {
    Session session = store.shardOf(live);
    var arguments =
        new CommandArgs<>(Session.CODEC).addKey(live).add("GET").add("i64").add(Long.SIZE);
    for (int offset : offsets) {
      arguments.add("GET").add("u1").add(afterHeader(offset));
    }
    return session.reply(
        session
            .commands()
            .dispatch(BITFIELD_RO, new IntegerListOutput<>(Session.CODEC), arguments)
            .thenApply(
                fields -> {
                  if (fields.get(0) != stamp) {
                    return Verdict.UNBUILT;
                  }
                  return fields.subList(1, fields.size()).contains(0L)
                      ? Verdict.SOME_CLEAR
                      : Verdict.ALL_SET;
                }));
  }

  @Override
  public Reply<Boolean> set(int[] offsets) {
    var arguments = new ArrayList<Object>();
    arguments.add(Arrays.copyOf(header(0), Long.BYTES));
    IntStream.of(offsets).forEach(offset -> arguments.add(afterHeader(offset)));
    return run(SET, store.shardOf(live), arguments);
  }

  @Override
  public Optional<Build> begin(long stamp, boolean force) {
    Session session = store.shardOf(live);
    byte[] builder = header(environment.random().nextLong());
    boolean begun =
        run(BEGIN, session, List.of(builder, header(stamp), force, BUILDER_LEASE.toMillis()))
            .join();
    return begun ? Optional.of(new Upload(session, builder, stamp)) : Optional.empty();
  }

  private final class Upload implements Build {
    private final Session session;
    private final byte[] builder;
    private final long stamp;
    private final Background.Job renewal;

    Upload(Session session, byte[] builder, long stamp) {
      this.session = session;
      this.builder = builder;
      this.stamp = stamp;
      renewal =
          environment.background().every(BUILDER_LEASE.dividedBy(4), () -> expireIn(BUILDER_LEASE));
    }

    @Override
    public boolean finish(byte[] scanned) {
      boolean intact = append(0, new byte[HEADER_BYTES]);
      for (int at = 0; intact && at < scanned.length; at += CHUNK_BYTES) {
        intact =
            append(
                HEADER_BYTES + at,
                Arrays.copyOfRange(scanned, at, Math.min(at + CHUNK_BYTES, scanned.length)));
      }
      return intact
          && run(FINISH, session, List.of(builder, HEADER_BYTES + scanned.length, header(stamp)))
              .join();
    }

    @Override
    public void close() {
      renewal.cancel();
      expireIn(Duration.ZERO);
    }

    private boolean append(int offset, byte[] chunk) {
      return run(APPEND, session, List.of(builder, offset, chunk, BUILDER_LEASE.toMillis())).join();
    }

    private void expireIn(Duration time) {
      var unused = run(RENEW, session, List.of(builder, time.toMillis()));
    }
  }

  private Reply<Boolean> run(Script script, Session session, List<?> arguments) {
    return session.reply(script.number(session, keys, arguments).thenApply(result -> result == 1));
  }

  private byte[] header(long mark) {
    return ByteBuffer.allocate(HEADER_BYTES).putLong(layout.id()).putLong(mark).array();
  }

  private static long afterHeader(int offset) {
    return (long) HEADER_BYTES * Byte.SIZE + offset;
  }

  /// Makes a script that runs only for the builder who opened the next bitmap.
  private static Script forBuilder(String body) {
    return new Script(
        "if redis.call('GETRANGE', KEYS[2], 0, 15) ~= ARGV[1] then return 0 end\n"
            + body
            + "return 1");
  }
}
