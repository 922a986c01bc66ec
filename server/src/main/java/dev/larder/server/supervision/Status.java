package dev.larder.server.supervision;

import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/// What a server tells the sentinels beyond Redis's fields, as the field `supervision` of `INFO`.
///
/// @param version that of the last order obeyed
/// @param clock milliseconds since the server started
/// @param settled the last revision of [Terms] that the primary goes by, and whose replicas hold
///   all that was acknowledged under earlier ones
/// @param acks `min-replicas-to-ack`
/// @param silence for at least so many milliseconds it has, as a replica, read nothing
public record Status(Duty duty, long version, long clock, long settled, int acks, long silence) {
  public static final String FIELD = "supervision";

  /// Reads the pairs of [#spelled].
  public static Status of(Map<String, String> pairs) {
    Function<String, Long> number = name -> Long.valueOf(pairs.getOrDefault(name, "0"));
    return new Status(
        Duty.valueOf(pairs.getOrDefault("duty", "none").toUpperCase(Locale.ROOT)),
        number.apply("version"),
        number.apply("clock"),
        number.apply("settled"),
        number.apply("acks").intValue(),
        number.apply("silence"));
  }

  public String spelled() {
    return "duty="
        + duty.name().toLowerCase(Locale.ROOT)
        + ",version="
        + version
        + ",clock="
        + clock
        + ",settled="
        + settled
        + ",acks="
        + acks
        + ",silence="
        + silence;
  }
}
