package dev.larder.engine.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Data of every type, in each of its forms.
public final class Samples {
  private Samples() {}

  /// With `many` elements in each of the larger collections.
  public static List<String> commands(int many) {
    var commands =
        new ArrayList<>(
            List.of(
                "SET text hello",
                "SET empty ''",
                "MSET tiny -7 short 300 wide 70000 long 5000000000 padded 007",
                "SET binary \"\\x00\\xff\\r\\n\" PXAT 4102444800000",
                "SET repeats " + "abc".repeat(40 * many),
                "PFADD sketch a b c",
                "RPUSH list a 1 -5000 ''",
                "PEXPIREAT list 4102444800001",
                "SADD integers 1 -2 70000",
                "SADD set a b 3",
                "ZADD scores 1 a 2.5 b -inf c 1e100 7",
                "HSET hash a 1 b two",
                "XADD drained 1-1 f v",
                "XDEL drained 1-1",
                "XGROUP CREATE stream readers 0 MKSTREAM",
                "XGROUP CREATE stream idle $"));
    for (int i = 1; i <= many; i++) {
      commands.add("RPUSH big-list element-" + i * 7919 + "x".repeat(i % 90));
      commands.add("SADD big-set member-" + i);
      commands.add("ZADD big-scores " + Math.floorDiv(i, 3) * 0.25 + " member-" + i);
      commands.add("HSET big-hash field-" + i + " " + "v".repeat(i % 70));
      commands.add("XADD stream " + i + "-1 " + (i % 7 == 0 ? "other 1 more" : "f") + " v" + i);
    }
    commands.addAll(
        List.of(
            "XREADGROUP GROUP readers ann COUNT 3 STREAMS stream >",
            "XREADGROUP GROUP readers bob COUNT 2 STREAMS stream >",
            "XGROUP CREATECONSUMER stream readers cy",
            "XDEL stream 2-1 9-1",
            "SELECT 3",
            "SET elsewhere 3",
            "SELECT 0"));
    return commands;
  }

  /// What Valkey 8 cannot load.
  public static List<String> fieldDeadlines() {
    return List.of(
        "HSET timed a 1 b 2 c 3",
        "HPEXPIREAT timed 4102444800005 FIELDS 1 a",
        "HPEXPIREAT timed 4102444800002 FIELDS 1 c",
        "HSET big-timed a 1 b " + "v".repeat(100),
        "HPEXPIREAT big-timed 4102444800003 FIELDS 1 b",
        "HSET once-timed a 1",
        "HPEXPIREAT once-timed 4102444800003 FIELDS 1 a",
        "HPERSIST once-timed FIELDS 1 a");
  }

  /// What only a Redis with RedisBloom can load.
  public static List<String> filters() {
    return List.of(
        "BF.RESERVE bloom 0.01 4",
        "BF.MADD bloom a b c d e f g",
        "CF.RESERVE cuckoo 4 EXPANSION 2",
        "CF.INSERT cuckoo ITEMS a b c d e f g");
  }

  public static List<String> all(int many) {
    return Stream.of(commands(many), fieldDeadlines(), filters()).flatMap(List::stream).toList();
  }
}
