package dev.larder.server.aof;

import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Keeps back the replies to writes while the log is on, but has no files yet that a restart would
/// load.
///
/// @param failure gives why the rewrite that makes them has failed, if it has
record MissingLogHold(Supplier<@Nullable String> failure) implements Hold {
  @Override
  public long safeOffset() {
    return Holds.NOTHING;
  }

  @Override
  public @Nullable String refusal(long waitedMillis) {
    return FailingLogGate.replyToWriteMade(failure.get());
  }
}
