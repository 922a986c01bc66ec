package dev.larder.sentinel;

import dev.larder.sentinel.raft.Seat;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.watch.Consensus;
import dev.larder.server.config.ByteText;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Tells the operator, once, of each change in the group, and of a group that cannot do its job.
final class Advice {
  private final Seat seat;
  private final System.Logger log;
  private Consensus last = Consensus.NONE;
  private Set<String> given = Set.of();

  Advice(Seat seat, System.Logger log) {
    this.seat = seat;
    this.log = log;
  }

  void review(Consensus consensus) {
    if (consensus.leading() != last.leading()) {
      log.log(
          Level.INFO,
          consensus.leading()
              ? "Leading the sentinels in term " + consensus.term()
              : "No longer leading");
    }
    if (!consensus.members().equals(last.members())) {
      log.log(Level.INFO, "The sentinels are " + consensus.members());
    }
    if (!consensus.equals(last) || given.isEmpty()) {
      Set<String> due = warnings(consensus);
      due.stream()
          .filter(warning -> !given.contains(warning))
          .forEach(warning -> log.log(Level.WARNING, warning));
      given = due;
    }
    last = consensus;
  }

  private Set<String> warnings(Consensus consensus) {
    List<Address> members = consensus.members();
    if (!members.contains(seat.self().address())) {
      return Set.of(
          "This sentinel is no member yet. Send one that is: SENTINEL PEERS ADD " + seat.self());
    }
    return consensus
        .ledger()
        .watched()
        .filter(shard -> shard.options().quorum() > members.size())
        .map(
            shard ->
                ByteText.decode(shard.name())
                    + " will never fail over: its quorum is "
                    + shard.options().quorum()
                    + ", and this group of sentinels has "
                    + members.size()
                    + ". Name them all in each file with"
                    + " 'sentinel peers HOST:PORT ...', or add them with SENTINEL PEERS ADD")
        .collect(Collectors.toSet());
  }
}
