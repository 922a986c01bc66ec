package dev.larder.engine.compat;

import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Command;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// What the fuzzer must allow for: where two right servers differ, and what no server should be
/// asked.
final class Comparability {
  /// Their replies tell of a server's insides, or of when it removed expired keys.
  private static final Set<String> INCOMPARABLE =
      Set.of("dbsize", "dump", "migrate", "object", "restore", "wait", "waitaof");

  /// In Redis these count, or even revive, a field that has expired and is yet to be reclaimed.
  /// `HRANDFIELD` makes both servers reclaim them all.
  private static final Set<String> SEE_EXPIRED_FIELDS =
      Set.of(
          "hset",
          "hmset",
          "hdel",
          "hexpire",
          "hpexpire",
          "hexpireat",
          "hpexpireat",
          "hpersist",
          "hsetex");

  private Comparability() {}

  static boolean includes(Command command) {
    return !INCOMPARABLE.contains(command.name().split("\\|", 2)[0]);
  }

  /// The steps that send a request and keep both servers alike, or nothing if there are none.
  static Optional<String> steps(Command command, List<String> words) {
    String request = String.join(" ", words);
    if (isLeftOut(command, request)) {
      return Optional.empty();
    }
    if (command.categories().contains(AclCategory.BLOCKING)) {
      // Only a `long double` holds such a time-out.
      return request.matches(".* 1e-?400\\b.*")
          ? Optional.empty()
          : Optional.of("MULTI; " + request + "; EXEC");
    }
    if (SEE_EXPIRED_FIELDS.contains(command.name()) && words.size() > 1) {
      return Optional.of("HRANDFIELD " + words.get(1) + " ~shape; " + request);
    }
    if (command.name().equals("xinfo|stream")) {
      // Two of its figures describe the server's own index.
      return Optional.of(request + " ~shape");
    }
    String dropKey = words.size() > 1 ? "; DEL " + words.get(1) : "";

    if (request.matches("(?i)Z\\w*LEX\\w* .*|.* BYLEX\\b.*") && words.size() > 2) {
      // A range of names is defined only where all scores are equal.
      String key = words.get(command.name().equals("zrangestore") ? 2 : 1);
      return Optional.of("ZUNIONSTORE %s 1 %<s WEIGHTS 0; %s".formatted(key, request));
    }
    if (command.categories().contains(AclCategory.GEO)
        && request.matches("(?i)GEOPOS.*|.* WITHCOORD\\b.*")) {
      // Redis's last digits depend on whether its compiler fused multiplication with addition.
      return Optional.of(request + " ~shape");
    }
    return Optional.of(
        request
            + switch (command.name()) {
              case "keys", "hkeys", "hvals", "smembers", "sinter", "sunion", "sdiff" ->
                  " ~any-order";
              case "hgetall" -> " ~any-pair-order";
              case "randomkey", "hrandfield", "srandmember", "zrandmember" -> " ~shape";
              case "scan", "hscan", "sscan", "zscan" -> " ~type";
              case "spop" -> " ~shape" + dropKey;
              // Redis's last digits depend on the processor's `long double`.
              case "incrbyfloat", "hincrbyfloat" -> " ~rounded" + dropKey;
              default -> "";
            });
  }

  /// `RANDOMKEY` expires the keys that it happens upon. Redis reports no event for a `BITFIELD`
  /// that extends a string and then overflows.
  static boolean hasSameEvents(String steps) {
    return !steps.matches("(?i)RANDOMKEY.*|BITFIELD .* FAIL .*");
  }

  private static boolean isLeftOut(Command command, String request) {
    return switch (command.name()) {
      // It takes no input, and runs for a long time.
      case "pfselftest" -> true;
      // Options that came after Redis 8.0.
      case "set" -> request.matches("(?i).* IF(EQ|NE)\\b.*");
      // Such fusing also shows in stored distances, and puts a place just off itself.
      case "geosearch",
          "geosearchstore",
          "georadius",
          "georadiusbymember",
          "georadiusbymember_ro" ->
          request.matches("(?i).* STOREDIST\\b.*|.*MEMBER.* (-?0|-0\\.0|4\\.9e-324) .*");
      // A negative offset gives nothing in Redis's small sets, but counts from the end in its large
      // ones.
      case "zrange",
          "zrangestore",
          "zrangebyscore",
          "zrevrangebyscore",
          "zrangebylex",
          "zrevrangebylex" ->
          request.matches("(?i).* LIMIT -.*");
      // A set that is neither sorted nor stored comes in the server's own order.
      case "sort", "sort_ro" -> request.matches("(?i)(?!.* STORE ).* BY [^* ]*( .*|$)");
      // Redis cuts this index to 32 bits in a small list, and then changes the wrong element.
      case "lset" -> request.matches(".* -?\\d{10,}\\b.*");
      // Billions of members, or hundreds of megabytes.
      case "hrandfield", "srandmember", "zrandmember" -> request.matches(".* -\\d{10,}\\b.*");

      case "setrange", "setbit" -> request.matches(".* #?\\d{10}\\b.*");
      // The same; and near the least 64-bit number Redis overflows, and saturates at the wrong end.
      case "bitfield" -> request.matches(".* (#?\\d{10}|-922337203685477580\\d)\\b.*");
      // Redis allocates for the whole count at once, and forgives a few repeated options.
      case "xautoclaim" -> request.matches("(?i).* COUNT \\d{9,}\\b.*");
      case "xgroup|create", "xgroup|setid" ->
          request.matches("(?i).* (MKSTREAM|ENTRIESREAD) .*\\1.*");
      default -> false;
    };
  }
}
