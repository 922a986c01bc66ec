package dev.larder.server.cluster;

import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;

/// Sees clients through a change of this node's role, on the connections that they have.
///
/// On a new primary, requests wait for the map that confirms it. On a former one, no write that has
/// yet to be answered gets its reply, since the successor may lack it.
final class Succession implements Hold {
  private final Holds holds;
  private final Switchover unconfirmed;
  private boolean waiting;

  Succession(Context context, Router router) {
    holds = context.engine().sessions().holds();
    unconfirmed = new Switchover(context.engine().gates(), router);
  }

  void follow(Standing before, Standing next) {
    if (before.primary() != next.primary()) {
      holds.set(this, !next.primary() && !before.slotsOfShard().isEmpty());
      waiting = next.primary() && next.shard().isPresent();
      if (waiting) {
        unconfirmed.begin(next.slotsOfShard());
      }
    }
    waiting &= !next.leads() && next.shard().isPresent();
    if (!waiting) {
      unconfirmed.end();
    }
  }

  @Override
  public long safeOffset() {
    return Holds.NOTHING;
  }

  @Override
  public String refusal(long waitedMillis) {
    return "READONLY This primary has been replaced. The write may or may not stand.";
  }
}
