package dev.larder.engine.rdb;

/// The first byte of a length or a string.
///
///     00xxxxxx            a length of 6 bits
///     01xxxxxx xxxxxxxx   a length of 14 bits
///     80, 81              a big-endian length in the next 4 or 8 bytes
///     C0, C1, C2          a string that spells the little-endian integer in the next 1, 2 or 4
///     C3                  a compressed string: its length in the file, its real length, its bytes
final class Prefix {
  static final int LENGTH_14 = 0x40;
  static final int LENGTH_32 = 0x80;
  static final int LENGTH_64 = 0x81;
  static final int INT_8 = 0xC0;
  static final int INT_16 = 0xC1;
  static final int INT_32 = 0xC2;
  static final int COMPRESSED = 0xC3;

  private Prefix() {}
}
