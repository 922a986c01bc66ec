package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import java.util.ArrayList;
import java.util.List;

/// A message for the log, and for subscribers to the channel `type`. The words are Redis's.
public record Event(String shard, String type, String details) {
  public static final String SWITCH = "+switch-master";

  public static Event aboutPrimary(String type, Shard shard) {
    return about(type, shard, shard.announced());
  }

  static Event about(String type, Shard shard, Address server) {
    return server.equals(shard.announced())
        ? new Event(shard.name(), type, "master " + shard.name() + " " + server.spaced())
        : about(type, shard, "slave " + server, server);
  }

  static Event about(String type, Shard shard, String kindAndName, Address address) {
    return new Event(
        shard.name(),
        type,
        String.join(
            " ", kindAndName, address.spaced(), "@", shard.name(), shard.announced().spaced()));
  }

  public Event adding(String more) {
    return new Event(shard, type, details + " " + more);
  }

  /// The events of a change, which may span several versions.
  static List<Event> between(Shard before, Shard after) {
    var events = new ArrayList<Event>();
    if (after.phase().isElecting() && !before.phase().isElecting()) {
      events.add(aboutPrimary("+try-failover", before));
    }
    if (after.epoch() != before.epoch()) {
      events.add(new Event(after.name(), "+new-epoch", Long.toString(after.epoch())));
      if (!after.primary().address().equals(before.announced())) {
        events.add(about("+selected-slave", before, after.primary().address()));
      }
    }
    if (!after.announced().equals(before.announced())) {
      events.add(about("+promoted-slave", before, after.announced()));
      events.add(aboutPrimary("+failover-end", before));
      events.add(
          new Event(
              after.name(),
              SWITCH,
              String.join(
                  " ", after.name(), before.announced().spaced(), after.announced().spaced())));
    } else if (after.phase() == Phase.SERVING && before.phase() != Phase.SERVING) {
      events.add(aboutPrimary("-failover-abort-master-is-back", after));
    }
    return events;
  }
}
