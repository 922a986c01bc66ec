package dev.larder.server.aof;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.server.snapshot.FailingDiskGate;
import org.jspecify.annotations.Nullable;

/// Refuses writes while the log cannot take them.
record FailingLogGate(String reason) implements Gate {
  static String message(String reason) {
    return "Errors writing to the AOF file: " + reason;
  }

  /// For a write that had run before the log failed, or null while it has not.
  static @Nullable String replyToWriteMade(@Nullable String reason) {
    return reason == null
        ? null
        : "MISCONF " + message(reason) + ". The write was made, but may be lost.";
  }

  @Override
  public Stage stage() {
    return Stage.DISK;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (FailingDiskGate.needsDisk(call, traits)) {
      throw new CommandException("MISCONF", message(reason));
    }
  }
}
