package dev.larder.engine.geo;

/// Distances in metres between places in degrees, on the sphere that Redis takes the Earth for.
final class Earth {
  private static final double RADIUS_METRES = 6_372_797.560856;
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private Earth() {}

  /// Along the great circle, by the haversine formula.
  static double distance(
      double longitude, double latitude, double otherLongitude, double otherLatitude) {
    double across = StrictMath.sin((radians(otherLongitude) - radians(longitude)) / 2);
    if (across == 0) {
      return meridianDistance(latitude, otherLatitude);
    }
    double along = StrictMath.sin((radians(otherLatitude) - radians(latitude)) / 2);
    double haversine = along * along + cosine(latitude) * cosine(otherLatitude) * across * across;
    return 2 * RADIUS_METRES * StrictMath.asin(Math.min(1, Math.sqrt(haversine)));
  }

  static double meridianDistance(double latitude, double otherLatitude) {
    return RADIUS_METRES * Math.abs(radians(otherLatitude) - radians(latitude));
  }

  static double latitudeSpan(double metres) {
    return metres / RADIUS_METRES / RADIANS_PER_DEGREE;
  }

  /// The degrees that a length covers along the parallel at `latitude`.
  static double longitudeSpan(double metres, double latitude) {
    return metres / RADIUS_METRES / cosine(latitude) / RADIANS_PER_DEGREE;
  }

  private static double cosine(double degrees) {
    return StrictMath.cos(radians(degrees));
  }

  private static double radians(double degrees) {
    return degrees * RADIANS_PER_DEGREE;
  }
}
