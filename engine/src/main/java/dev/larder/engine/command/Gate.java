package dev.larder.engine.command;

import dev.larder.engine.client.Session;

/// Refuses or delays requests while the server, or some session, is in a certain state.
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

  /// False spares every request the question whether it must wait.
  default boolean mayHoldBack() {
    return true;
  }

  /// Whether a request must wait. It is offered again every millisecond.
  default boolean holdsBack(Session session, Traits traits) {
    return false;
  }

  /// The same, for a gate that goes by the request's words.
  default boolean holdsBack(Call call, Traits traits) {
    return holdsBack(call.session(), traits);
  }
}
