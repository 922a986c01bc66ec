package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What one sentinel knows of one server.
public final class Contact {
  static final long NEVER = Long.MIN_VALUE / 2;
  private static final long NOT_WAITING = Long.MAX_VALUE;

  private final Address address;
  private @Nullable Sighting last;
  private boolean asking;
  private boolean failing;
  private long askedAt = NEVER;
  private long askedVersion;
  private long waitingSince = NOT_WAITING;
  private boolean down;

  Contact(Address address) {
    this.address = address;
  }

  public Address address() {
    return address;
  }

  public Optional<Sighting> last() {
    return Optional.ofNullable(last);
  }

  /// Whether it has given no report for `down-after-milliseconds`.
  public boolean isDown() {
    return down;
  }

  /// Whether the last check failed.
  public boolean isFailing() {
    return failing;
  }

  /// How long the oldest check without a report has waited.
  public long silence(long now) {
    return Math.max(0, now - waitingSince);
  }

  /// The last sighting, if it was asked for after the shard's last change.
  Optional<Sighting> since(Shard shard) {
    return last().filter(sighting -> sighting.version() == shard.version());
  }

  /// The last sighting, unless the server has since failed a check or is down.
  Optional<Sighting> ifReachable() {
    return last().filter(_ -> !down && !failing);
  }

  /// Tells whether [#isDown] has changed.
  boolean judge(long now, long downAfterMillis) {
    boolean before = down;
    down = silence(now) >= downAfterMillis;
    return down != before;
  }

  /// Time that this process spent frozen says nothing about the server.
  void excuse(long millis) {
    if (waitingSince != NOT_WAITING) {
      waitingSince += millis;
    }
  }

  /// A change of the shard is passed on at once.
  boolean isDue(Shard shard, long now, long period) {
    return !asking && (askedVersion != shard.version() || now - askedAt >= period);
  }

  void ask(Shard shard, long now) {
    asking = true;
    askedAt = now;
    askedVersion = shard.version();
    waitingSince = Math.min(waitingSince, now);
  }

  void hear(World.Answer answer, long now) {
    asking = false;
    failing = answer.report().isEmpty();
    if (!failing) {
      boolean obeyed = answer.complaint().isEmpty();
      last = new Sighting(address, answer.report().get(), askedVersion, obeyed, askedAt, now);
      waitingSince = NOT_WAITING;
    }
  }
}
