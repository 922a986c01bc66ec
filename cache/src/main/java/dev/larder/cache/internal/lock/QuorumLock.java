package dev.larder.cache.internal.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.lock.DistributedLock;
import dev.larder.cache.lock.Hold;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// A lock that a majority of its servers grant: Redlock, of which one server is the simplest case.
public final class QuorumLock implements DistributedLock {
  private static final long MAX_BACKOFF_NANOS = Duration.ofMillis(50).toNanos();

  private final Environment environment;
  private final Voters voters;
  private final Duration lease;

  /// @param role tells this lock from others under the same name
  /// @param lease how long the lock outlives its holder
  public QuorumLock(
      Environment environment,
      List<RedisStore> servers,
      KeyNames names,
      String role,
      Duration lease) {
    this.environment = environment;
    this.lease = lease;
    voters = new Voters(servers, names, role);
  }

  @Override
  public Optional<Hold> tryAcquire(Duration maxWait) throws InterruptedException {
    long patience = NANOSECONDS.convert(maxWait);
    long start = System.nanoTime();
    while (true) {
      String holder = UUID.randomUUID().toString();
      long askedAt = System.nanoTime();
      Voters.Votes votes = voters.acquire(holder, lease);
      if (votes.carried()) {
        var hold =
            new RenewedHold(
                voters, holder, lease, Collections.max(votes.answers().values()), askedAt);
        // The token came from one server. It binds later holders only once a majority knows it.
        if ((voters.size() == 1 || hold.renew()) && hold.isHeld()) {
          hold.keepAlive(environment.background());
          return Optional.of(hold);
        }
      }
      voters.release(holder);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long left = patience - (System.nanoTime() - start);
      if (left > 0) {
        pause(votes, left);
      } else if (votes.quorate()) {
        return Optional.empty();
      } else {
        throw new ServerUnavailableException(
            "Only %d of the lock's %d servers answered"
                .formatted(votes.answers().size(), voters.size()));
      }
    }
  }

  private void pause(Voters.Votes votes, long maxNanos) throws InterruptedException {
    var refusal =
        votes.answers().entrySet().stream().filter(answer -> answer.getValue() < 0).findFirst();
    long start = System.nanoTime();
    try {
      if (refusal.isPresent()) {
        voters.awaitRelease(
            refusal.get().getKey(),
            Math.min(maxNanos, MILLISECONDS.toNanos(-refusal.get().getValue())));
        if (voters.size() == 1) {
          return;
        }
      }
    } catch (ServerUnavailableException e) {
      // The next vote will show it.
    }
    // Contenders that start together would split the vote again.
    NANOSECONDS.sleep(
        Math.min(
            maxNanos - (System.nanoTime() - start),
            environment.random().nextLong(MAX_BACKOFF_NANOS)));
  }
}
