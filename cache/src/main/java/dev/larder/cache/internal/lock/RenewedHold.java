package dev.larder.cache.internal.lock;

import dev.larder.cache.internal.store.Background;
import dev.larder.cache.lock.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/// Counts a hold's time from before each request, less an allowance for clock drift, so that it
/// always ends here before it ends on the servers.
final class RenewedHold implements Hold {
  private final CompletableFuture<Void> lost = new CompletableFuture<>();
  private final List<Background.Job> jobs = new ArrayList<>();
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
    jobs.add(background.every(lease.dividedBy(4), this::renew));
    // On a timer of its own, since a renewal may hang on a silent server.
    jobs.add(
        background.every(
            lease.dividedBy(20),
            () -> {
              if (!isHeld()) {
                lose();
              }
            }));
    // The holder may still be at work, so the lock is left to run out.
    jobs.add(background.onClose(this::giveNotice));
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

  private void lose() {
    if (giveNotice()) {
      voters.release(holder);
    }
  }

  @SuppressWarnings("NullAway") // A future of Void completes with null.
  private boolean giveNotice() {
    return end() && lost.complete(null);
  }

  private synchronized boolean end() {
    jobs.forEach(Background.Job::cancel);
    boolean first = !ended;
    ended = true;
    return first;
  }
}
