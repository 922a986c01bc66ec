package dev.larder.server.supervision;

import java.util.List;

/// The conditions under which a primary may write.
///
/// @param revision grows with each change
/// @param replicas the [names][Replicator.Follower#name] of all that could be promoted
public record Terms(long revision, long leaseMillis, List<String> replicas) {}
