package dev.larder.cache.lock;

import dev.larder.cache.store.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/// Counts a hold's time from before each request, less an allowance for clock drift, so that it
/// always ends here before it ends on the servers.
final class RenewedHold implements Hold {
  private final CompletableFuture<Void> lost = new CompletableFuture<>();
  private final List<Background.Repetition> timers = new ArrayList<>();
  private final Voters voters;
  private final String holder;
  private final Duration lease;
  private final long fencingToken;
  private final long validNanos;
  private long grantedAtNanos;
  private boolean ended;

  RenewedHold(Voters voters, String holder, Duration lease, long fencingToken, long askedAtNanos) {
    this.voters = voters;
    this.holder = holder;
    this.lease = lease;
    this.fencingToken = fencingToken;
    validNanos = lease.minus(lease.dividedBy(100)).minusMillis(2).toNanos();
    grantedAtNanos = askedAtNanos;
  }

  @Override
  public long fencingToken() {
    return fencingToken;
  }

  @Override
  public synchronized boolean isHeld() {
    return !ended && System.nanoTime() - grantedAtNanos < validNanos;
  }

  @Override
  public CompletionStage<Void> whenLost() {
    return lost.minimalCompletionStage();
  }

  @Override
  public void close() {
    if (end()) {
      voters.release(holder);
    }
  }

  synchronized void keepAlive(Background background) {
    timers.add(background.every(lease.dividedBy(4), this::renew));
    // On a timer of its own, since a renewal may hang on a silent server.
    timers.add(
        background.every(
            lease.dividedBy(20),
            () -> {
              if (!isHeld()) {
                lose();
              }
            }));
  }

  boolean renew() {
    long askedAt = System.nanoTime();
    Voters.Votes votes = voters.renew(holder, lease, fencingToken);
    if (votes.defeated()) {
      lose();
    }
    synchronized (this) {
      boolean renewed = votes.carried() && isHeld();
      if (renewed) {
        grantedAtNanos = askedAt;
      }
      return renewed;
    }
  }

  @SuppressWarnings("NullAway") // A future of Void completes with null.
  private void lose() {
    if (end()) {
      lost.complete(null);
      voters.release(holder);
    }
  }

  private synchronized boolean end() {
    timers.forEach(Background.Repetition::cancel);
    boolean first = !ended;
    ended = true;
    return first;
  }
}
