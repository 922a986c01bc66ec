package dev.larder.cache.internal.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.ServerClock;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watches;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// One tracked connection to a primary.
public final class Session implements Shard {
  public static final RedisCodec<String, byte[]> CODEC =
      RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);

  /// A clock sample that took longer than this says less than an older, quicker one.
  private static final long GOOD_CLOCK_ERROR_MILLIS = 10;

  private static final Script SWAP =
      new Script(
          """
          if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
          redis.call('SET', KEYS[1], ARGV[2], unpack(ARGV, 3))
          return 1
          """);

  private final Watches watches = new Watches();
  private final Evictions evictions = new Evictions();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final StatefulRedisConnection<String, byte[]> connection;
  private final LinkSettings settings;
  private final long serverRun;

  private final long settledAtNanos;
  private final boolean hasSetIfEqual;
  private volatile ServerClock clock;
  private volatile long trustedUntilNanos;
  private volatile long intactSinceNanos;

  Session(
      StatefulRedisConnection<String, byte[]> connection,
      LinkSettings settings,
      Heartbeat first,
      boolean hasSetIfEqual,
      Duration settling) {
    this.connection = connection;
    this.settings = settings;
    this.hasSetIfEqual = hasSetIfEqual;
    serverRun = first.info().run();
    clock = first.clock();
    evictions.note(first.info());
    intactSinceNanos = System.nanoTime();
    settledAtNanos = intactSinceNanos + settling.toNanos();
    trustedUntilNanos = first.sentAtNanos() + settings.trustNanos();
  }

  public RedisAsyncCommands<String, byte[]> commands() {
    return connection.async();
  }

  @Override
  public long run() {
    return settings.trustsRestarts() ? 0 : serverRun;
  }

  @Override
  public ServerClock clock() {
    return clock;
  }

  @Override
  public long intactSinceNanos() {
    return intactSinceNanos;
  }

  @Override
  public CompletableFuture<Long> lastEviction() {
    return Heartbeat.send(connection).thenApply(beat -> evictions.note(beat.info()));
  }

  @Override
  public Watches watches() {
    return watches;
  }

  @Override
  public boolean isTrusted(long nowNanos) {
    return nowNanos - trustedUntilNanos < 0 && !closed.get();
  }

  @Override
  public boolean isSettled() {
    return System.nanoTime() - settledAtNanos >= 0;
  }

  @Override
  public CompletableFuture<Optional<byte[]>> get(String key) {
    return commands().get(key).toCompletableFuture().thenApply(Optional::ofNullable);
  }

  @Override
  public CompletableFuture<Boolean> swap(
      String key, byte @Nullable [] expected, byte[] value, long ttlMillis) {
    CompletionStage<Boolean> swapped;
    if (expected == null) {
      swapped = commands().set(key, value, expiring(ttlMillis).nx()).thenApply(Objects::nonNull);
    } else if (hasSetIfEqual) {
      swapped = setIfEqual(connection, key, expected, value, ttlMillis);
    } else {
      List<?> arguments =
          ttlMillis == FOREVER
              ? List.of(expected, value)
              : List.of(expected, value, "PX", ttlMillis);
      swapped = SWAP.number(this, List.of(key), arguments).thenApply(count -> count == 1);
    }
    return firingWatch(key, swapped);
  }

  @Override
  public CompletableFuture<?> overwrite(String key, byte[] value, long ttlMillis) {
    return firingWatch(
        key,
        commands()
            .set(key, value, expiring(ttlMillis))
            .thenApply(ok -> 1L)
            .exceptionallyCompose(
                e ->
                    Errors.isReply(e, "OOM")
                        ? commands().del(key)
                        : CompletableFuture.failedFuture(e)));
  }

  @Override
  public <T> T await(CompletableFuture<T> reply) {
    try {
      return reply.get(settings.timeout().toNanos(), NANOSECONDS);
    } catch (ExecutionException | CancellationException e) {
      throw new ServerUnavailableException("The cache server failed: " + Errors.describe(e), e);
    } catch (TimeoutException e) {
      throw new ServerUnavailableException(
          "The cache server did not answer within " + settings.timeout(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServerUnavailableException("Interrupted while waiting for the cache server", e);
    }
  }

  /// Wraps a request's future so that joining it respects the time-out.
  public <T> Reply<T> reply(CompletionStage<T> request) {
    return () -> await(request.toCompletableFuture());
  }

  /// Sends a heartbeat, and closes the session if the server's history or role has changed.
  CompletableFuture<?> beat() {
    return Heartbeat.send(connection)
        .whenComplete(
            (beat, failure) -> {
              if (failure != null || !beat.info().isPrimary() || beat.info().run() != serverRun) {
                close();
                return;
              }
              evictions.note(beat.info());
              trustedUntilNanos = beat.sentAtNanos() + settings.trustNanos();
              if (beat.clock().errorMillis()
                  <= Math.max(clock.errorMillis(), GOOD_CLOCK_ERROR_MILLIS)) {
                clock = beat.clock();
              }
            });
  }

  void onPush(PushMessage message) {
    if (!message.getType().equals("invalidate")) {
      return;
    }
    List<Object> content = message.getContent(StringCodec.UTF8::decodeKey);
    if (content.size() > 1 && content.get(1) instanceof List<?> keys && !keys.isEmpty()) {
      keys.forEach(key -> watches.fire((String) key));
    } else {
      intactSinceNanos = System.nanoTime(); // The database was flushed.
      watches.fireAll();
    }
  }

  /// Lettuce marks a connection lost before it tells its listeners. Whoever sees that first must
  /// end the trust in local copies, since a write that fails for it can fire no watch.
  boolean isOpen() {
    if (!connection.isOpen()) {
      close();
    }
    return !closed.get();
  }

  void close() {
    if (closed.compareAndSet(false, true)) {
      watches.fireAll();
      hangUp(connection);
    }
  }

  /// Lettuce logs a warning for a connection that is closed twice.
  static void hangUp(StatefulRedisConnection<?, ?> connection) {
    if (!((RedisChannelHandler<?, ?>) connection).isClosed()) {
      var unused = connection.closeAsync();
    }
  }

  static CompletionStage<Boolean> setIfEqual(
      StatefulRedisConnection<String, byte[]> connection,
      String key,
      byte[] expected,
      byte[] value,
      long ttlMillis) {
    var arguments =
        new CommandArgs<>(CODEC).addKey(key).addValue(value).add("IFEQ").addValue(expected);
    expiring(ttlMillis).build(arguments);
    return connection
        .async()
        .dispatch(CommandType.SET, new StatusOutput<>(CODEC), arguments)
        .thenApply(Objects::nonNull);
  }

  /// The server's own notice may come after its reply, too late for a caller's next read.
  private <T> CompletableFuture<T> firingWatch(String key, CompletionStage<T> write) {
    return write.whenComplete((reply, failure) -> watches.fire(key)).toCompletableFuture();
  }

  private static SetArgs expiring(long ttlMillis) {
    return ttlMillis == FOREVER ? new SetArgs() : new SetArgs().px(ttlMillis);
  }
}
