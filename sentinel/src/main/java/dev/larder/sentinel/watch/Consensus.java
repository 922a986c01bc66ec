package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import java.util.List;

/// The Raft group as one member sees it at one moment.
///
/// @param leading whether this member leads in `term`, and has applied all earlier terms' changes
/// @param members with this one, once it has been added
public record Consensus(long term, boolean leading, List<Address> members, Ledger ledger) {
  public static final Consensus NONE = new Consensus(0, false, List.of(), Ledger.EMPTY);

  public int majority() {
    return members.size() / 2 + 1;
  }
}
