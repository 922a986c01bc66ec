package dev.larder.cache.internal.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.larder.cache.internal.store.ServerClock;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.concurrent.CompletableFuture;

/// One answer to `INFO`. Replies and invalidations share a connection, so every change that the
/// server made before `sentAtNanos` has been heard of by the time this arrives.
record Heartbeat(ServerInfo info, long sentAtNanos, long roundTripMillis) {
  static CompletableFuture<Heartbeat> send(StatefulRedisConnection<String, byte[]> connection) {
    long sentAt = System.nanoTime();
    var sections =
        new CommandArgs<>(Session.CODEC)
            .add("server")
            .add("replication")
            .add("stats")
            .add("errorstats");
    return connection
        .async()
        .dispatch(CommandType.INFO, new StatusOutput<>(Session.CODEC), sections)
        .toCompletableFuture()
        .thenApply(
            text ->
                new Heartbeat(
                    ServerInfo.parse(text),
                    sentAt,
                    NANOSECONDS.toMillis(System.nanoTime() - sentAt)));
  }

  ServerClock clock() {
    return new ServerClock(info.timeMillis(), sentAtNanos, roundTripMillis + 3); // Three roundings.
  }
}
