package dev.larder.engine.geo;

/// Longitude or latitude, cut into `2^bits` equal cells.
enum Axis {
  LONGITUDE(180),

  /// As far as the Web Mercator projection goes.
  LATITUDE(85.05112878),

  /// From pole to pole, as in a standard geohash.
  FULL_LATITUDE(90);

  private final double limit;

  Axis(double limit) {
    this.limit = limit;
  }

  boolean contains(double degrees) {
    return Math.abs(degrees) <= limit;
  }

  /// The upper limit itself lies in one more cell, past the last.
  long cell(double degrees, int bits) {
    return (long) ((degrees + limit) / (2 * limit) * (1L << bits));
  }

  /// Where a cell starts.
  double edge(long cell, int bits) {
    return -limit + (double) cell / (1L << bits) * (2 * limit);
  }

  double middle(long cell, int bits) {
    return Math.min((edge(cell, bits) + edge(cell + 1, bits)) / 2, limit);
  }
}
