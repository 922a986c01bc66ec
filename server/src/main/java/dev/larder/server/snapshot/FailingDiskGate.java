package dev.larder.server.snapshot;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.server.settings.SnapshotSettings;

/// Refuses writes while snapshots fail. As in Redis it refuses `PING` too, so that monitors notice.
public final class FailingDiskGate implements Gate {
  private final SnapshotSettings settings;

  FailingDiskGate(SnapshotSettings settings) {
    this.settings = settings;
  }

  /// Whether a request is one that a failing disk stops.
  public static boolean needsDisk(Call call, Traits traits) {
    return !call.session().replaying
        && (traits.any(CommandFlag.WRITE) || call.command().name().equals("ping"));
  }

  @Override
  public Stage stage() {
    return Stage.DISK;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (settings.stopsWritesOnFailure
        && !settings.savePoints.isEmpty()
        && needsDisk(call, traits)) {
      throw new CommandException(
          "MISCONF",
          "Redis is configured to save RDB snapshots, but it's currently unable to persist to disk."
              + " Commands that may modify the data set are disabled, because this instance is"
              + " configured to report errors during writes if RDB snapshotting fails"
              + " (stop-writes-on-bgsave-error option). Please check the Redis logs for details"
              + " about the RDB error.");
    }
  }
}
