package dev.larder.engine.command;

/// Refuses requests while the server, or some session, is in a certain state. One that makes them
/// wait is a [DelayingGate].
public interface Gate {
  /// Where a gate stands. When two would refuse a request, the earlier one's error wins, as in
  /// Redis.
  enum Stage {
    PERMISSIONS,
    SWITCHOVER,
    ROUTING,
    /// Memory is checked just before this stage.
    DISK,
    REPLICATION,
    SUBSCRIPTION,
    LOADING,
    BUSY,
    PAUSE
  }

  Stage stage();

  /// Sees every well-formed request, [nested][Call#isNested] ones too, before it is queued or run.
  ///
  /// @throws CommandException to refuse it
  default void check(Call call, Traits traits) {}
}
