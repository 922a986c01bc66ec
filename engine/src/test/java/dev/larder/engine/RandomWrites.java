package dev.larder.engine;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Seeded writes of every kind to a small set of keys.
public final class RandomWrites {
  private static final List<String> FORMS =
      List.of(
          "SET k v",
          "SET k v",
          "SET k v PX t",
          "SET k v PX t",
          "SET k v KEEPTTL",
          "SET k v XX GET",
          "SET k n",
          "SETNX k v",
          "MSET k v k v",
          "MSETEX 2 k v k v PX t",
          "APPEND k v",
          "SETRANGE k t v",
          "INCRBY k n",
          "INCRBYFLOAT k 0.1",
          "GETEX k PX t",
          "GETEX k PERSIST",
          "GETDEL k",
          "DEL k k",
          "DELEX k IFNE v",
          "PEXPIRE k t",
          "PEXPIRE k t GT",
          "PERSIST k",
          "RENAME k k",
          "RENAMENX k k",
          "COPY k k DB d REPLACE",
          "MOVE k d",
          "SELECT d",
          "GET k",
          "SADD k n v",
          "SPOP k 1",
          "SUNIONSTORE k k k",
          "HSETEX k PX t FIELDS 2 a v n v",
          "HGET k a",
          "ZADD k n v n n",
          "ZPOPMIN k",
          "ZUNIONSTORE k 2 k k",
          "RPUSH k v n v",
          "LMOVE k k LEFT RIGHT",
          "LPOP k",
          "SORT k ALPHA STORE k",
          "XADD k MAXLEN 3 * a v",
          "XGROUP CREATE k g 0 MKSTREAM",
          "XREADGROUP GROUP g n STREAMS k >",
          "XAUTOCLAIM k g n 0 0",
          "SETBIT k n 1",
          "BITOP XOR k k k",
          "PFADD k n v",
          "PFCOUNT k",
          "PFMERGE k k",
          "BF.ADD k n",
          "CF.INSERT k CAPACITY 4 ITEMS n n n",
          "GEOADD k 1 2 v",
          "RANDOMKEY");
  private static final List<String> RARE_FORMS =
      List.of("FLUSHDB", "FLUSHDB ASYNC", "FLUSHALL ASYNC", "SWAPDB d d", "SWAPDB d d");

  private final RandomGenerator random;
  private final int keys;

  public RandomWrites(long seed, int keys) {
    random = new SplittableRandom(seed);
    this.keys = keys;
  }

  public String next() {
    List<String> forms = random.nextInt(keys) == 0 ? RARE_FORMS : FORMS;
    return Stream.of(forms.get(random.nextInt(forms.size())).split(" "))
        .map(this::fill)
        .collect(Collectors.joining(" "));
  }

  private String fill(String word) {
    return switch (word) {
      case "k" -> "key" + random.nextInt(keys);
      case "v" -> "" + random.nextInt(100) + "v".repeat(random.nextInt(1 << random.nextInt(10)));
      case "n" -> "" + random.nextInt(1_000);
      case "t" -> "" + random.nextInt(1, 500);
      case "d" -> "" + random.nextInt(3);
      default -> word;
    };
  }
}
