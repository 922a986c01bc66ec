package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.server.supervision.Order;
import java.util.Optional;

/// Something for a server to do.
public sealed interface Instruction {
  /// For a Larder server.
  record Sealed(Order.Seal seal, Order order) implements Instruction {}

  /// For a Redis server: follow this primary or, if there is none, be one.
  record ReplicaOf(Optional<Address> primary) implements Instruction {}

  /// Put a new role in the configuration file, if there is one.
  record Remember() implements Instruction {}
}
