package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.internal.lock.QuorumLock;
import dev.larder.cache.internal.objects.KeyText;
import dev.larder.cache.internal.queue.Drainer;
import dev.larder.cache.internal.queue.QueuedWrite;
import dev.larder.cache.internal.queue.WriteQueue;
import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// Gives the server's write queue its types, and applies back-pressure.
///
///     | format | keyBytes | the key's JSON | hasValue | value |
///       1 byte   4                           1
final class QueuedWrites<K, V> implements WriteBehind<K, V> {
  private static final byte FORMAT = 1;
  private static final int KEY_OFFSET = 1 + Integer.BYTES;
  private static final Duration TAKEOVER = Duration.ofSeconds(5);
  private static final long FULL_QUEUE_PAUSE_MILLIS = 20;

  private final WriteQueue queue;
  private final Settings<K, V> settings;
  private final Invalidations invalidations;
  private final Drainer drainer;

  record Settings<K, V>(
      Writer<K, V> writer, Codec<K> keys, Codec<V> values, int batchSize, Duration maxWait) {}

  QueuedWrites(
      Environment environment,
      RedisStore server,
      KeyNames names,
      WriteQueue queue,
      Invalidations invalidations,
      Settings<K, V> settings) {
    this.queue = queue;
    this.invalidations = invalidations;
    this.settings = settings;
    var lock = new QuorumLock(environment, List.of(server), names, "drainer", TAKEOVER);
    drainer = new Drainer(queue, lock, this::deliver, invalidations, settings.batchSize());
  }

  @Override
  public void put(K key, V value) {
    enqueue(key, Optional.of(value));
  }

  @Override
  public void delete(K key) {
    enqueue(key, Optional.empty());
  }

  @Override
  public long pending() {
    return queue.size();
  }

  @Override
  public Map<String, String> deadLetters() {
    return queue.deadLetters();
  }

  @Override
  public void retryDeadLetters() {
    invalidations.invalidate(queue.revive());
  }

  /// Finishes the probes whose keys have a queued write, which the database does not know of yet.
  void answer(List<Probe<K, V>> probes) {
    Map<String, QueuedWrite> queued =
        queue.find(probes.stream().map(probe -> probe.text).toList()).stream()
            .collect(
                Collectors.toMap(QueuedWrite::keyText, write -> write, (first, same) -> first));
    for (Probe<K, V> probe : probes) {
      QueuedWrite write = queued.get(probe.text);
      if (write != null) {
        probe.finish(decode(write).value());
      }
    }
  }

  void drain() {
    drainer.drain();
  }

  void close() {
    drainer.close();
  }

  private void enqueue(K key, Optional<V> value) {
    String keyText = KeyText.of(requireNonNull(key));
    byte[] body = encode(key, value);
    long deadline = System.nanoTime() + settings.maxWait().toNanos();
    try {
      while (!queue.offer(keyText, body)) {
        if (System.nanoTime() - deadline >= 0) {
          throw new OverloadedException(
              "The write-behind queue stayed full for %s. Speed up the writer, or raise the capacity in writeBehindLimits."
                  .formatted(settings.maxWait()));
        }
        Thread.sleep(FULL_QUEUE_PAUSE_MILLIS);
      }
    } catch (InterruptedException e) {
      throw LoadException.unchecked(e);
    } finally {
      invalidations.invalidate(List.of(keyText)); // Even a write that timed out may be queued.
    }
  }

  private void deliver(List<QueuedWrite> batch) throws Exception {
    settings.writer().write(batch.stream().map(this::decode).toList());
  }

  private byte[] encode(K key, Optional<V> value) {
    byte[] keyBytes = settings.keys().encode(key);
    byte[] valueBytes = value.map(settings.values()::encode).orElse(new byte[0]);
    return ByteBuffer.allocate(KEY_OFFSET + keyBytes.length + 1 + valueBytes.length)
        .put(FORMAT)
        .putInt(keyBytes.length)
        .put(keyBytes)
        .put((byte) (value.isPresent() ? 1 : 0))
        .put(valueBytes)
        .array();
  }

  private Write<K, V> decode(QueuedWrite write) {
    byte[] body = write.body();
    if (body[0] != FORMAT) {
      throw new IllegalStateException(
          "The queued write to %s has format %d, which needs a newer Larder"
              .formatted(write.keyText(), body[0]));
    }
    int keyEnd = KEY_OFFSET + ByteBuffer.wrap(body).getInt(1);
    K key = settings.keys().decode(Arrays.copyOfRange(body, KEY_OFFSET, keyEnd));
    Optional<V> value =
        body[keyEnd] == 0
            ? Optional.empty()
            : Optional.of(
                settings.values().decode(Arrays.copyOfRange(body, keyEnd + 1, body.length)));
    return new Write<>(key, value, write.version());
  }
}
