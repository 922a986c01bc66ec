package dev.larder.sentinel.watch;

import java.util.Map;

/// What one member tells another.
///
/// @param term its Raft term
/// @param down each shard whose primary it finds down, with that shard's epoch
public record Opinion(long term, Map<String, Long> down) {}
