package dev.larder.cache.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.redis.Script;
import dev.larder.cache.internal.redis.Session;
import dev.larder.cache.internal.store.KeyNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The queued writes of one cache.
///
///     order    sorted set   key -> its place in line
///     writes   hash         key -> 16 digits of version, then the body
///     dead     hash         key -> the same, for a write that the database keeps refusing
///     causes   hash         key -> why
///     writers  hash         key -> the ids of the drainers that were handed it, and have not reported
///     written  hash         key -> the last write that left the queue while another drainer had the key
///     spoiled  set          keys whose queued write must be made again, even if it is being made now
public final class WriteQueue {
  private static final long RISK_CHECK_NANOS = Duration.ofSeconds(5).toNanos();
  private static final String NAMES =
      "local order, writes, dead, causes, counter, writers, written, spoiled = unpack(KEYS)\n";

  private static final Script OFFER =
      Script.withRise(
          NAMES
              + """
              local key = ARGV[1]
              if redis.call('HEXISTS', writes, key) == 0 and redis.call('HLEN', writes) >= tonumber(ARGV[3]) then
                return 0
              end
              local version = rise(counter)
              redis.call('HSET', writes, key, version .. ARGV[2])
              redis.call('ZADD', order, 'NX', version, key)
              redis.call('HDEL', dead, key)
              redis.call('HDEL', causes, key)
              return 1
              """);

  /// Hands the first writes in line to a drainer.
  private static final Script TAKE =
      new Script(
              NAMES
                  + """
                  local found = {}
                  for _, key in ipairs(redis.call('ZRANGE', order, 0, ARGV[1] - 1)) do
                    local ids = redis.call('HGET', writers, key) or ''
                    if not string.find(ids, ARGV[2], 1, true) then
                      redis.call('HSET', writers, key, ids .. ARGV[2])
                    end
                    redis.call('SREM', spoiled, key)
                    found[#found + 1] = key
                    found[#found + 1] = redis.call('HGET', writes, key)
                  end
                  return found
                  """)
          .evenWhenFull();

  /// Notes that a drainer has finished with some writes. Where another drainer overtook it, it may
  /// have undone a newer write, which is therefore made again. Returns the keys put back in line.
  private static final Script REPORT =
      Script.withRise(
              NAMES
                  + """
                  local requeued = {}
                  for i = 2, #ARGV, 2 do
                    local key = ARGV[i]
                    local function isNewer(write)
                      return write and tonumber(string.sub(write, 1, 16)) > tonumber(ARGV[i + 1])
                    end
                    local ids = redis.call('HGET', writers, key) or ''
                    local from, to = string.find(ids, ARGV[1], 1, true)
                    if from then
                      local others = string.sub(ids, 1, from - 1) .. string.sub(ids, to + 1)
                      local queued = redis.call('HGET', writes, key)
                      local last = redis.call('HGET', written, key)
                      if not queued and isNewer(last) then
                        redis.call('HSET', writes, key, last)
                        redis.call('ZADD', order, rise(counter), key)
                        requeued[#requeued + 1] = key
                      end
                      if others == '' then
                        redis.call('HDEL', writers, key)
                        redis.call('HDEL', written, key)
                      else
                        redis.call('HSET', writers, key, others)
                        if isNewer(queued or last) then redis.call('SADD', spoiled, key) end
                      end
                    end
                  end
                  return requeued
                  """)
          .evenWhenFull();

  /// Removes each write that is still the version given, burying it if there is a cause. A key that
  /// has a newer write goes to the back, so that busy keys cannot starve the rest.
  private static final Script SETTLE =
      Script.withRise(
              NAMES
                  + """
                  for i = 2, #ARGV, 2 do
                    local key = ARGV[i]
                    local write = redis.call('HGET', writes, key)
                    if write and tonumber(string.sub(write, 1, 16)) == tonumber(ARGV[i + 1])
                        and redis.call('SISMEMBER', spoiled, key) == 0 then
                      redis.call('HDEL', writes, key)
                      redis.call('ZREM', order, key)
                      if ARGV[1] ~= '' then
                        redis.call('HSET', dead, key, write)
                        redis.call('HSET', causes, key, ARGV[1])
                      elseif redis.call('HSTRLEN', writers, key) > 36 then -- More than one UUID.
                        redis.call('HSET', written, key, write)
                      end
                    elseif write then
                      redis.call('ZREM', order, key)
                      redis.call('ZADD', order, rise(counter), key)
                    end
                  end
                  return 1
                  """)
          .evenWhenFull();

  private static final Script REVIVE =
      Script.withRise(
          NAMES
              + """
              local keys = redis.call('HKEYS', dead)
              for _, key in ipairs(keys) do
                redis.call('HSET', writes, key, redis.call('HGET', dead, key))
                redis.call('ZADD', order, rise(counter), key)
              end
              redis.call('DEL', dead, causes)
              return keys
              """);

  private final String drainerId = UUID.randomUUID().toString();
  private final RedisStore store;
  private final String writes;
  private final String causes;
  private final List<String> keys;
  private final int capacity;
  private volatile long nextRiskCheckNanos = System.nanoTime();

  public WriteQueue(RedisStore store, KeyNames names, int capacity) {
    this.store = store;
    this.capacity = capacity;
    writes = names.pinned("writes");
    causes = names.pinned("causes");
    keys =
        List.of(
            names.pinned("order"),
            writes,
            names.pinned("dead"),
            causes,
            names.pinned("version"),
            names.pinned("writers"),
            names.pinned("written"),
            names.pinned("spoiled"));
  }

  /// Fails if the server might evict the queue.
  public void requireSafeServer() {
    if (System.nanoTime() - nextRiskCheckNanos < 0) {
      return;
    }
    store
        .evictionRisk(writes)
        .ifPresent(
            risk -> {
              throw new IllegalStateException(
                  "The server could evict queued writes, since %s. Set it to noeviction or a volatile-* policy, or use a Larder server."
                      .formatted(risk));
            });
    nextRiskCheckNanos = System.nanoTime() + RISK_CHECK_NANOS;
  }

  /// Queues a write in place of any earlier one to its key. Answers false if the queue is full.
  public boolean offer(String keyText, byte[] body) {
    requireSafeServer();
    return ask(session -> OFFER.number(session, keys, List.of(keyText, body, capacity))) == 1;
  }

  /// Returns the queued writes to these keys.
  public List<QueuedWrite> find(Collection<String> keyTexts) {
    return ask(session -> session.commands().hmget(writes, keyTexts.toArray(String[]::new)))
        .stream()
        .filter(field -> field.hasValue())
        .map(field -> QueuedWrite.parse(field.getKey(), field.getValue()))
        .toList();
  }

  public List<String> keyTexts() {
    return ask(session -> session.commands().hkeys(writes));
  }

  public long size() {
    return ask(session -> session.commands().hlen(writes));
  }

  public Map<String, String> deadLetters() {
    return ask(session -> session.commands().hgetall(causes)).entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, letter -> new String(letter.getValue(), UTF_8)));
  }

  /// Queues every dead letter again, and returns their keys.
  public List<String> revive() {
    return keysFrom(REVIVE, List.of());
  }

  /// Returns the first writes in line, which stay queued. Follow it with [#report].
  List<QueuedWrite> take(int count) {
    List<byte[]> pairs = ask(session -> TAKE.strings(session, keys, List.of(count, drainerId)));
    return IntStream.range(0, pairs.size() / 2)
        .mapToObj(i -> QueuedWrite.parse(new String(pairs.get(2 * i), UTF_8), pairs.get(2 * i + 1)))
        .toList();
  }

  /// Says that this process no longer writes what it took. Returns the keys that are queued again.
  List<String> report(List<QueuedWrite> taken) {
    return keysFrom(REPORT, arguments(drainerId, taken));
  }

  void remove(List<QueuedWrite> written) {
    settle(arguments("", written));
  }

  void bury(QueuedWrite write, String cause) {
    settle(List.of(cause, write.keyText(), write.version()));
  }

  void postpone(QueuedWrite write) {
    settle(List.of("", write.keyText(), 0)); // No write has version 0.
  }

  private static List<Object> arguments(String first, List<QueuedWrite> batch) {
    var arguments = new ArrayList<Object>(List.of(first));
    batch.forEach(write -> arguments.addAll(List.of(write.keyText(), write.version())));
    return arguments;
  }

  private List<String> keysFrom(Script script, List<?> arguments) {
    return ask(session -> script.strings(session, keys, arguments)).stream()
        .map(key -> new String(key, UTF_8))
        .toList();
  }

  private void settle(List<?> arguments) {
    var unused = ask(session -> SETTLE.number(session, keys, arguments));
  }

  private <T> T ask(Function<Session, CompletionStage<T>> request) {
    Session session = store.shardOf(writes);
    return session.reply(request.apply(session)).join();
  }
}
