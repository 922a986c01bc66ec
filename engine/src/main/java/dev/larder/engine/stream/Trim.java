package dev.larder.engine.stream;

import org.jspecify.annotations.Nullable;

/// Which entries to remove from a stream's start: those before `keptId`, for as long as more than
/// `keptLength` remain.
///
/// @param keptId null for no bound
/// @param approximate whether only whole blocks go
/// @param limit the most entries to remove
record Trim(long keptLength, @Nullable StreamId keptId, boolean approximate, long limit) {
  boolean removes(StreamId id) {
    return keptId == null || id.isBefore(keptId);
  }
}
