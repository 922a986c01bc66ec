package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Primary;
import dev.larder.sentinel.state.Roster;
import dev.larder.server.supervision.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What a server says of itself in `INFO`.
///
/// @param following its primary, if it is a replica
/// @param forkedAt the last offset that it shares with `formerHistory`
/// @param replicas those that are connected to it, and whether each is online
/// @param status nothing unless it is a Larder server
public record Report(
    String runId,
    Optional<Address> following,
    Link link,
    String history,
    String formerHistory,
    long forkedAt,
    long offset,
    int priority,
    boolean announced,
    boolean loading,
    boolean hasKeys,
    Map<Address, Boolean> replicas,
    Optional<Status> status) {

  private static final Pattern DATABASE = Pattern.compile("db\\d+");

  /// The state of a replica's link.
  public enum Link {
    DOWN,
    SYNCING,
    UP
  }

  /// Throws an [IllegalArgumentException] if a field is malformed.
  public static Report parse(String info) {
    Map<String, String> fields = pairs(info.lines(), ':');
    BiFunction<String, Long, Long> number =
        (name, usual) -> fields.containsKey(name) ? Long.valueOf(fields.get(name)) : usual;
    var replicas = new LinkedHashMap<Address, Boolean>();
    for (int n = 0; fields.containsKey("slave" + n); n++) {
      Map<String, String> replica = parts(fields.getOrDefault("slave" + n, ""));
      Address address = address(replica, "ip", "port");
      // A program that only copies the stream, as redis-cli --rdb does, gives no port.
      if (address.port() != 0) {
        replicas.merge(address, "online".equals(replica.get("state")), Boolean::logicalOr);
      }
    }
    if (!fields.containsKey("run_id") || !fields.containsKey("role")) {
      throw new IllegalArgumentException("it gives no run_id or role");
    }
    boolean syncing = "1".equals(fields.get("master_sync_in_progress"));
    return new Report(
        fields.get("run_id"),
        Optional.of(address(fields, "master_host", "master_port"))
            .filter(_ -> !"master".equals(fields.get("role"))),
        "up".equals(fields.get("master_link_status"))
            ? Link.UP
            : syncing ? Link.SYNCING : Link.DOWN,
        fields.getOrDefault("master_replid", ""),
        fields.getOrDefault("master_replid2", "").replaceFirst("^0+$", ""),
        number.apply("second_repl_offset", 0L) - 1,
        number.apply("master_repl_offset", 0L),
        number.apply("slave_priority", 100L).intValue(),
        !"0".equals(fields.get("replica_announced")),
        "1".equals(fields.get("loading")),
        fields.keySet().stream().anyMatch(DATABASE.asMatchPredicate()),
        replicas,
        Optional.ofNullable(fields.get(Status.FIELD)).map(text -> Status.of(parts(text))));
  }

  public boolean isPrimary() {
    return following.isEmpty();
  }

  Primary asPrimaryAt(Address address) {
    return new Primary(
        address,
        runId,
        formerHistory.isEmpty() ? List.of(history) : List.of(history, formerHistory));
  }

  Roster.Member asMemberAt(Address address) {
    return new Roster.Member(
        address, status.isPresent() ? runId : address.asHostAndPort().toString());
  }

  private static Address address(Map<String, String> fields, String host, String port) {
    return new Address(
        fields.getOrDefault(host, ""), Integer.parseInt(fields.getOrDefault(port, "0")));
  }

  private static Map<String, String> parts(String field) {
    return pairs(Stream.of(field.split(",")), '=');
  }

  /// A sentinel of many shards does this for 100,000 lines a second.
  private static Map<String, String> pairs(Stream<String> pairs, char within) {
    var found = new HashMap<String, String>();
    pairs.forEach(
        pair -> {
          int at = pair.indexOf(within);
          if (at >= 0) {
            found.putIfAbsent(pair.substring(0, at), pair.substring(at + 1));
          }
        });
    return found;
  }
}
