package dev.larder.store;

import java.util.random.RandomGenerator;

/// A keyed 64-bit hash that folds 128-bit products, after wyhash. Every factor is mixed with a
/// secret, so a client cannot choose keys that collide.
public final class Hasher {
  private final long seed;
  private final long leftSecret;
  private final long rightSecret;

  public Hasher(RandomGenerator random) {
    seed = random.nextLong();
    leftSecret = random.nextLong();
    rightSecret = random.nextLong();
  }

  public long hash(Bytes key) {
    return hash(key.address(), key.length());
  }

  public long hash(long address, int length) {
    long state = seed;
    long end = address + length;
    long left;
    long right;
    if (length >= 8) {
      for (long at = address; end - at > 16; at += 16) {
        state = fold(Memory.getLong(at) ^ leftSecret, Memory.getLong(at + 8) ^ state);
      }
      left = Memory.getLong(Math.max(address, end - 16));
      right = Memory.getLong(end - 8);
    } else if (length >= 4) {
      left = Memory.getInt(address);
      right = Memory.getInt(end - 4);
    } else if (length > 0) {
      left =
          (long) Memory.getUnsignedByte(address) << 8
              | Memory.getUnsignedByte(address + length / 2);
      right = Memory.getByte(end - 1);
    } else {
      left = 0;
      right = 0;
    }
    left ^= leftSecret;
    right ^= state;
    return fold(
        (left * right) ^ rightSecret ^ length, Math.unsignedMultiplyHigh(left, right) ^ leftSecret);
  }

  private static long fold(long left, long right) {
    return (left * right) ^ Math.unsignedMultiplyHigh(left, right);
  }
}
