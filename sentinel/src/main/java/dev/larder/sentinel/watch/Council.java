package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// What the other members think: whether they still follow this one, and which primaries are down.
public final class Council {
  private static final long FOLLOWER_POLL_MILLIS = 1000;
  private static final long REDIAL_MILLIS = 250;
  private static final long OPINION_LIFE_MILLIS = 3 * FOLLOWER_POLL_MILLIS;

  private static final class Colleague {
    Opinion opinion = new Opinion(-1, Map.of());
    long opinionAskedAt = Contact.NEVER;
    long askedAt = Contact.NEVER;
    long heardAt = Contact.NEVER;
    boolean asking;
    boolean failing;
  }

  private final World world;
  private final Address self;
  private final Map<Address, Colleague> colleagues = new LinkedHashMap<>();
  private Consensus consensus = Consensus.NONE;

  Council(World world, Address self) {
    this.world = world;
    this.self = self;
  }

  /// The other members.
  public Set<Address> others() {
    return colleagues.keySet();
  }

  public boolean answers(Address member) {
    Colleague colleague = colleagues.get(member);
    return colleague != null && !colleague.failing && silence(member) < OPINION_LIFE_MILLIS;
  }

  public long silence(Address member) {
    return Math.min(
        Integer.MAX_VALUE, world.now() - requireNonNull(colleagues.get(member)).heardAt);
  }

  public Consensus consensus() {
    return consensus;
  }

  /// @param period how often a leader polls
  /// @param then runs after each answer
  void step(Consensus latest, long period, Runnable then) {
    consensus = latest;
    colleagues.keySet().retainAll(latest.members());
    long now = world.now();
    for (Address member : latest.members()) {
      if (member.equals(self)) {
        continue;
      }
      Colleague colleague = colleagues.computeIfAbsent(member, _ -> new Colleague());
      long pause =
          !latest.leading()
              ? FOLLOWER_POLL_MILLIS
              : colleague.failing ? Math.max(period, REDIAL_MILLIS) : period;
      if (!colleague.asking && now - colleague.askedAt >= pause) {
        colleague.asking = true;
        colleague.askedAt = now;
        world.poll(member, opinion -> hear(colleague, opinion, then));
      }
    }
  }

  /// A time at which no later leader can have been elected, since a majority was in this member's
  /// term after it.
  long confirmedAt() {
    if (!consensus.leading() || !consensus.members().contains(self)) {
      return Contact.NEVER;
    }
    return Stream.concat(
            Stream.of(world.now()),
            colleagues.values().stream()
                .filter(colleague -> colleague.opinion.term() == consensus.term())
                .map(colleague -> colleague.opinionAskedAt))
        .sorted(Comparator.reverseOrder())
        .skip(consensus.majority() - 1)
        .findFirst()
        .orElse(Contact.NEVER);
  }

  /// How many of the others find a shard's primary down.
  long votesAgainst(Shard shard) {
    long oldest = world.now() - Math.min(OPINION_LIFE_MILLIS, shard.options().downAfterMillis());
    return colleagues.values().stream()
        .filter(colleague -> colleague.heardAt >= oldest)
        .filter(
            colleague -> colleague.opinion.down().getOrDefault(shard.name(), -1L) == shard.epoch())
        .count();
  }

  private void hear(Colleague colleague, Optional<Opinion> opinion, Runnable then) {
    colleague.asking = false;
    colleague.failing = opinion.isEmpty();
    if (opinion.isPresent()) {
      colleague.opinion = opinion.get();
      colleague.opinionAskedAt = colleague.askedAt;
      colleague.heardAt = world.now();
      then.run();
    }
  }
}
