package dev.larder.engine.geo;

import static dev.larder.engine.geo.Axis.LATITUDE;
import static dev.larder.engine.geo.Axis.LONGITUDE;

/// A circle or a box around a place. One object serves search after search.
final class Area {
  /// Takes the runs of scores that may lie in an area.
  interface Runs {
    /// Takes the scores from `least` up to but not including `end`, and tells whether to go on.
    boolean take(long least, long end);
  }

  /// Half the width of the Web Mercator projection.
  private static final double WIDEST_METRES = 20_037_726.37;

  private static final double POLAR_LATITUDE = 66;
  private static final double HIGH_POLAR_LATITUDE = 80;

  /// Allows for rounding when a cheap bound stands in for a distance.
  private static final double MARGIN = 1.000_001;

  /// The centre's cell and its neighbours, in Redis's order.
  private static final int[] EASTWARD = {0, 0, 0, 1, -1, 1, -1, 1, -1};

  private static final int[] NORTHWARD = {0, 1, -1, 0, 0, 1, 1, -1, -1};

  private double longitude;
  private double latitude;
  private boolean round;
  private double halfWidthMetres;
  private double halfHeightMetres;

  /// From the centre to the farthest point.
  private double reachMetres;

  void setCentre(double newLongitude, double newLatitude) {
    longitude = newLongitude;
    latitude = newLatitude;
  }

  void setCircle(double radius, Unit unit) {
    round = true;
    reachMetres = radius * unit.metres;
    halfWidthMetres = reachMetres;
    halfHeightMetres = reachMetres;
  }

  void setBox(double width, double height, Unit unit) {
    round = false;
    halfWidthMetres = width / 2 * unit.metres;
    halfHeightMetres = height / 2 * unit.metres;
    reachMetres = Math.sqrt(width / 2 * (width / 2) + height / 2 * (height / 2)) * unit.metres;
  }

  /// The metres from the centre to a place, or NaN if that is outside.
  double distanceTo(double score) {
    double otherLatitude = Geohash.latitude(score);
    if (Earth.meridianDistance(otherLatitude, latitude) > halfHeightMetres * (round ? MARGIN : 1)) {
      return Double.NaN;
    }
    double otherLongitude = Geohash.longitude(score);
    if (!round
        && Earth.distance(otherLongitude, otherLatitude, longitude, otherLatitude)
            > halfWidthMetres) {
      return Double.NaN;
    }
    double distance = Earth.distance(longitude, latitude, otherLongitude, otherLatitude);
    return round && distance > reachMetres ? Double.NaN : distance;
  }

  /// Covers the area with up to nine cells.
  void cover(Runs runs) {
    double latitudeSpan = Earth.latitudeSpan(halfHeightMetres);
    double longitudeSpan =
        Earth.longitudeSpan(
            halfWidthMetres, latitude < 0 ? latitude - latitudeSpan : latitude + latitudeSpan);
    int bits = estimateBits();
    if (bits > 1
        && (overreaches(LATITUDE, latitude, latitudeSpan, bits)
            || overreaches(LONGITUDE, longitude, longitudeSpan, bits))) {
      bits--;
    }
    long column = LONGITUDE.cell(longitude, bits);
    long row = LATITUDE.cell(latitude, bits);
    int shift = 2 * (Geohash.BITS - bits);
    for (int i = 0; i < EASTWARD.length; i++) {
      if (spills(LONGITUDE, longitude, longitudeSpan, bits, EASTWARD[i])
          && spills(LATITUDE, latitude, latitudeSpan, bits, NORTHWARD[i])) {
        long cell = Geohash.ofCells(step(column, EASTWARD[i], bits), step(row, NORTHWARD[i], bits));
        if (!runs.take(cell << shift, (cell + 1) << shift)) {
          return;
        }
      }
    }
  }

  /// Picks cells about as large as the area. Towards the poles they narrow, so it picks coarser
  /// ones.
  private int estimateBits() {
    int bits = -1;
    for (double metres = reachMetres;
        metres < WIDEST_METRES && bits < 2 * Geohash.BITS;
        metres *= 2) {
      bits++;
    }
    bits -=
        Math.abs(latitude) > HIGH_POLAR_LATITUDE ? 2 : Math.abs(latitude) > POLAR_LATITUDE ? 1 : 0;
    return Math.clamp(bits, 1, Geohash.BITS);
  }

  /// Whether the area goes beyond the neighbours of the centre's cell.
  private static boolean overreaches(Axis axis, double centre, double span, int bits) {
    long cell = axis.cell(centre, bits);
    return axis.edge(step(cell, 1, bits) + 1, bits) < centre + span
        || axis.edge(step(cell, -1, bits), bits) > centre - span;
  }

  /// Whether the neighbour in a direction needs searching.
  private static boolean spills(Axis axis, double centre, double span, int bits, int direction) {
    if (direction == 0 || bits == 1) {
      // With two cells to an axis, both directions lead to the same one.
      return direction >= 0;
    }
    long cell = axis.cell(centre, bits);
    return direction > 0
        ? axis.edge(cell + 1, bits) <= centre + span
        : axis.edge(cell, bits) >= centre - span;
  }

  /// A neighbouring cell, round the world if need be.
  private static long step(long cell, int direction, int bits) {
    return direction == 0 ? cell : (cell + direction) & ((1L << bits) - 1);
  }
}
