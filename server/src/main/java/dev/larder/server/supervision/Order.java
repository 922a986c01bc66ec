package dev.larder.server.supervision;

import java.util.List;
import java.util.stream.Stream;

/// What the sentinels tell a server.
public sealed interface Order {
  /// What sentinels call their connections.
  String CLIENT_NAME = "sentinel";

  /// The subcommand of `SUPERVISE`.
  String verb();

  /// The words that follow the [Seal].
  default List<String> details() {
    return List.of();
  }

  /// Who gives an order, and to whom.
  ///
  /// @param supervisor stands for one group of sentinels watching one primary and its replicas
  /// @param version of that group's state, which only grows
  /// @param runId of the server that is meant
  record Seal(String supervisor, long version, String runId) {
    public List<String> request(Order order) {
      return Stream.concat(
              Stream.of("SUPERVISE", order.verb(), supervisor, Long.toString(version), runId),
              order.details().stream())
          .toList();
    }
  }

  /// Be the primary.
  ///
  /// @param grantedAt a reading of the server's [clock][Status#clock] from which it has the
  ///   sentinels' lease, or [#NO_GRANT]
  record Lead(long grantedAt, Terms terms) implements Order {
    public static final long NO_GRANT = -1;

    @Override
    public String verb() {
      return "LEAD";
    }

    @Override
    public List<String> details() {
      return Stream.concat(
              Stream.of(grantedAt, terms.revision(), terms.leaseMillis()).map(String::valueOf),
              terms.replicas().stream())
          .toList();
    }
  }

  /// Be a replica.
  ///
  /// @param history the only replication id for which to give up the present data
  record Follow(String host, int port, String history) implements Order {
    @Override
    public String verb() {
      return "FOLLOW";
    }

    @Override
    public List<String> details() {
      return List.of(host, Integer.toString(port), history);
    }
  }

  /// Stand still for an election: take no write, and acknowledge none.
  record Fence() implements Order {
    @Override
    public String verb() {
      return "FENCE";
    }
  }

  /// Go on without sentinels.
  record Release() implements Order {
    @Override
    public String verb() {
      return "RELEASE";
    }
  }
}
