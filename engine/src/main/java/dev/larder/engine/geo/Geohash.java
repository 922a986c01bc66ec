package dev.larder.engine.geo;

import static dev.larder.engine.geo.Axis.FULL_LATITUDE;
import static dev.larder.engine.geo.Axis.LATITUDE;
import static dev.larder.engine.geo.Axis.LONGITUDE;

import dev.larder.engine.command.CommandException;
import dev.larder.engine.sorted.Scores;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// A place as a score: the 26-bit cells of its longitude and latitude, with their bits interleaved.
/// So the places in a coarser cell have one run of scores.
final class Geohash {
  static final int BITS = 26;

  private static final String ALPHABET = "0123456789bcdefghjkmnpqrstuvwxyz";
  private static final int BITS_PER_CHARACTER = 5;
  private static final int TEXT_LENGTH = 11;

  private static final long LATITUDE_BITS = 0x5555_5555_5555_5555L;
  private static final long LONGITUDE_BITS = ~LATITUDE_BITS;

  private Geohash() {}

  /// Reads the score of a place from two words.
  static long parse(Bytes longitudeWord, Bytes latitudeWord) {
    double longitude = Scores.parse(longitudeWord);
    double latitude = Scores.parse(latitudeWord);
    check(longitude, latitude);
    return ofCells(LONGITUDE.cell(longitude, BITS), LATITUDE.cell(latitude, BITS));
  }

  static void check(double longitude, double latitude) {
    if (!LONGITUDE.contains(longitude) || !LATITUDE.contains(latitude)) {
      throw new CommandException(
          "invalid longitude,latitude pair "
              + sixDecimals(longitude)
              + ","
              + sixDecimals(latitude));
    }
  }

  static long ofCells(long column, long row) {
    return Long.expand(column, LONGITUDE_BITS) | Long.expand(row, LATITUDE_BITS);
  }

  /// Any score stands for some place, since `ZADD` may have set it.
  static double longitude(double score) {
    return LONGITUDE.middle(Long.compress(bits(score), LONGITUDE_BITS), BITS);
  }

  static double latitude(double score) {
    return LATITUDE.middle(Long.compress(bits(score), LATITUDE_BITS), BITS);
  }

  static void replyWithPosition(RespWriter reply, double score) {
    reply.array(2);
    reply.floating(longitude(score));
    reply.floating(latitude(score));
  }

  /// The standard geohash: ten characters, and a zero since 52 bits do not fill an eleventh.
  static Bytes text(double score, NativeBuffer text) {
    long hash =
        ofCells(LONGITUDE.cell(longitude(score), BITS), FULL_LATITUDE.cell(latitude(score), BITS));
    long at = text.extend(TEXT_LENGTH);
    for (int shift = 2 * BITS - BITS_PER_CHARACTER; shift >= 0; shift -= BITS_PER_CHARACTER) {
      Memory.putByte(at++, ALPHABET.charAt((int) (hash >>> shift) & (ALPHABET.length() - 1)));
    }
    Memory.putByte(at, '0');
    return text.bytes();
  }

  private static long bits(double score) {
    return Math.max(0, (long) score);
  }

  /// As C's `%f`.
  private static String sixDecimals(double value) {
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    return sign
        + (Double.isInfinite(value)
            ? "inf"
            : new BigDecimal(Math.abs(value)).setScale(6, RoundingMode.HALF_EVEN).toPlainString());
  }
}
