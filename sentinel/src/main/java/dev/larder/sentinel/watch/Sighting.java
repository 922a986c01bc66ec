package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;

/// One report of a server, and when it was got.
///
/// @param version that of the shard when the report was asked for
/// @param obeyed whether the server took the instructions that came before it
public record Sighting(
    Address address, Report report, long version, boolean obeyed, long askedAt, long heardAt) {}
