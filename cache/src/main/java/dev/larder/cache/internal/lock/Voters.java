package dev.larder.cache.internal.lock;

import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.redis.Script;
import dev.larder.cache.internal.redis.Session;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.Watch;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The independent servers that grant a lock, and the scripts that they run for it.
final class Voters {
  /// Answers the fencing token; or, if the lock is taken, minus the milliseconds left on it. A full
  /// server grants it too, or nobody could drain the queue that has filled it.
  private static final Script ACQUIRE =
      Script.withRise(
              """
              if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) then return tonumber(rise(KEYS[2])) end
              return -math.max(1, redis.call('PTTL', KEYS[1]))
              """)
          .evenWhenFull();

  private static final Script RENEW =
      new Script(
          """
          if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
          if tonumber(redis.call('GET', KEYS[2]) or 0) < tonumber(ARGV[3]) then
            redis.call('SET', KEYS[2], ARGV[3], 'EX', 86400)
          end
          return redis.call('PEXPIRE', KEYS[1], ARGV[2])
          """);

  private static final Script RELEASE =
      new Script(
          """
          if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
          return redis.call('DEL', KEYS[1])
          """);

  private final List<RedisStore> servers;
  private final String lockKey;
  private final List<String> keys;

  /// The answers of those servers that gave one. A positive answer is a yes.
  record Votes(Map<RedisStore, Long> answers, int voters) {
    boolean carried() {
      return count(true) > voters / 2;
    }

    /// Whether so many said no that the silent ones could not have carried it.
    boolean defeated() {
      return voters - count(false) <= voters / 2;
    }

    boolean quorate() {
      return answers.size() > voters / 2;
    }

    private long count(boolean yes) {
      return answers.values().stream().filter(answer -> (answer > 0) == yes).count();
    }
  }

  Voters(List<RedisStore> servers, KeyNames names, String role) {
    this.servers = servers;
    lockKey = names.pinned(role);
    keys = List.of(lockKey, names.pinned(role + "-fence"));
  }

  int size() {
    return servers.size();
  }

  Votes acquire(String holder, Duration lease) {
    return ask(ACQUIRE, holder, lease.toMillis());
  }

  /// Also tells each server of the token, so that the next one is higher whoever issues it.
  Votes renew(String holder, Duration lease, long fencingToken) {
    return ask(RENEW, holder, lease.toMillis(), fencingToken);
  }

  /// Goes to every server, since one that did not answer may still have granted the lock.
  void release(String holder) {
    var unused = ask(RELEASE, holder);
  }

  /// Waits until a server that refused reports a change, or the time is up.
  void awaitRelease(RedisStore server, long nanos) throws InterruptedException {
    Session session = server.shardOf(lockKey);
    Watch watch = session.watches().watch(lockKey);
    if (session.await(session.get(lockKey)).isPresent()) {
      watch.await(nanos);
    }
  }

  private Votes ask(Script script, Object... arguments) {
    var answers = new LinkedHashMap<RedisStore, Long>();
    Reply.pipeline(
        servers,
        server -> {
          Session session = server.shardOf(lockKey);
          return session.reply(script.number(session, keys, List.of(arguments)));
        },
        answers::put,
        silent -> {});
    return new Votes(answers, servers.size());
  }
}
