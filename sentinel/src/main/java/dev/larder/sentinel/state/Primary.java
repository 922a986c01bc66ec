package dev.larder.sentinel.state;

import java.util.List;

/// The server that leads a shard.
///
/// @param runId empty until a sentinel has reached it
/// @param histories its replication id, and then that of the primary before it, if it had one
public record Primary(Address address, String runId, List<String> histories) {
  public static Primary unseen(Address address) {
    return new Primary(address, "", List.of());
  }

  public boolean hasBeenSeen() {
    return !runId.isEmpty();
  }
}
