package dev.larder.cache.internal.store;

import dev.larder.cache.ServerUnavailableException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// One connection to one run of one server. Requests take effect in the order that they are made.
public interface Shard {
  /// A time to live that never ends.
  long FOREVER = -1;

  /// Names the server's history. It changes with a restart or failover, which may undo writes.
  long run();

  ServerClock clock();

  /// By the local ticker, when the connection was made or the server was last flushed. What was
  /// written before then may be gone.
  long intactSinceNanos();

  /// Asks for a time, by the server's clock, since which it has dropped nothing for lack of room.
  /// Zero if it never has.
  CompletableFuture<Long> lastEviction();

  Watches watches();

  /// Whether the server was heard from so recently that a silent watch means an unchanged key.
  boolean isTrusted(long nowNanos);

  /// False just after an outage, while other processes deliver the invalidations that they owe.
  boolean isSettled();

  /// Reads a key, and has the server report its next change to [#watches].
  CompletableFuture<Optional<byte[]>> get(String key);

  /// Stores a value if the key holds `expected`, or is missing when that is null.
  CompletableFuture<Boolean> swap(
      String key, byte @Nullable [] expected, byte[] value, long ttlMillis);

  /// Stores a value whatever the key holds. A server that is full deletes the key instead.
  CompletableFuture<?> overwrite(String key, byte[] value, long ttlMillis);

  /// Waits for a reply, within the time-out.
  ///
  /// @throws ServerUnavailableException if there is none, or it is an error
  <T> T await(CompletableFuture<T> reply);
}
