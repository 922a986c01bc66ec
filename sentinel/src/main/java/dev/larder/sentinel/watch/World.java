package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// What a sentinel can do. Each call returns at once, and is answered exactly once, later.
public interface World {
  /// Monotonic milliseconds.
  long now();

  /// Gives a server some instructions, and then asks for its report.
  void check(Shard shard, Address server, List<Instruction> instructions, Consumer<Answer> then);

  /// Asks a member for its opinion, which is nothing if it cannot be reached.
  void poll(Address member, Consumer<Optional<Opinion>> then);

  /// Offers a version to the group. `then` runs once the change has been made or refused, or is in
  /// doubt
  void propose(Shard next, Runnable then);

  void announce(Event event);

  /// A line for the log, on something that needs an operator.
  void warn(String message);

  /// The outcome of a check.
  ///
  /// @param report nothing if the server could not be reached or would not give one
  /// @param complaint what it refused, or why there is no report; or empty
  record Answer(Optional<Report> report, String complaint) {}
}
