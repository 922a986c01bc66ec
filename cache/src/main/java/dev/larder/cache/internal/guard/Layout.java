package dev.larder.cache.internal.guard;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;

/// Which bits stand for a key.
public sealed interface Layout {
  /// Keeps a bitmap within 128 MiB.
  int MAX_BITS = 1 << 30;

  int bits();

  int[] offsets(String keyText);

  /// Differs between any two layouts.
  long id();

  /// A Bloom filter, with Kirsch and Mitzenmacher's double hashing.
  record Bloom(int bits, int hashes) implements Layout {
    public static Bloom sized(long expectedKeys, double falsePositiveRate) {
      if (expectedKeys < 1 || !(falsePositiveRate > 0 && falsePositiveRate < 1)) {
        throw new IllegalArgumentException(
            "A Bloom guard needs at least one expected key and a rate between 0 and 1, such as 0.01; got %d and %s."
                .formatted(expectedKeys, falsePositiveRate));
      }
      double hashes = -Math.log(falsePositiveRate) / Math.log(2);
      double bits = Math.ceil(expectedKeys * hashes / Math.log(2));
      if (bits > MAX_BITS) {
        throw new IllegalArgumentException(
            "A Bloom guard for %d keys at %s would take over 128 MiB. Raise the rate, or split the cache."
                .formatted(expectedKeys, falsePositiveRate));
      }
      return new Bloom((int) bits, (int) Math.max(1, Math.round(hashes)));
    }

    @Override
    public int[] offsets(String keyText) {
      var hash = Hashing.murmur3_128().hashCharsTo128Bits(keyText);
      int[] offsets = new int[hashes];
      Arrays.setAll(
          offsets,
          i ->
              Math.floorMod(
                  hash.getLeastSignificantBits() + i * hash.getMostSignificantBits(), bits));
      return offsets;
    }

    @Override
    public long id() {
      return (long) hashes << Integer.SIZE | bits;
    }
  }

  /// One bit for each id up to a maximum, and a last one that all other keys share.
  record AllowList(int bits) implements Layout {
    public static AllowList upTo(long maxId) {
      if (maxId < 0 || maxId > MAX_BITS - 2) {
        throw new IllegalArgumentException(
            "An allow-list takes a largest id from 0 to %d; got %d. Use a Bloom guard for sparse ids."
                .formatted(MAX_BITS - 2, maxId));
      }
      return new AllowList((int) maxId + 2);
    }

    @Override
    public int[] offsets(String keyText) {
      boolean small = keyText.length() <= 10 && keyText.chars().allMatch(Character::isDigit);
      return new int[] {small ? (int) Math.min(Long.parseLong(keyText), bits - 1) : bits - 1};
    }

    @Override
    public long id() {
      return bits;
    }
  }
}
