package dev.larder.engine.eviction;

/// Learns how likely an idle key is to be used again, by its heat and age, and from that what it is
/// worth: the hits that it will bring for the time that it takes up room, if it is kept for just as
/// long as that pays. (This is the hit density of Beckmann, Chen and Cidon's LHD, taken as a
/// Gittins index.)
///
/// Where it has seen little, it assumes that worth falls with age and rises with heat.
final class ReuseModel {
  /// Heat counts a key's uses after the first, up to one less than this.
  static final int HEATS = 4;

  /// Evidence is in passes: a pass is one key staying idle all the way through a band.
  private static final double ASSUMED_REUSES_PER_PASS = 0.1;

  private static final double ASSUMED_GAIN_PER_HEAT = 0.5;

  private static final double PASSES_ASSUMED = 8;

  /// Without a cap, a long spell with no misses would take as long to unlearn.
  private static final double MOST_PASSES = 4096;

  private static final int BANDS_AHEAD = 8 * AgeBands.PER_DOUBLING;

  private final double[][] reuses = new double[HEATS][AgeBands.COUNT];
  private final double[][] passes = new double[HEATS][AgeBands.COUNT];
  private final float[][] worth = new float[HEATS][AgeBands.COUNT];

  /// For a key that enters a band: its chance of being used there, and the ticks it will stay.
  private final double[] chances = new double[AgeBands.COUNT];

  private final double[] stays = new double[AgeBands.COUNT];

  ReuseModel() {
    revise();
  }

  /// In hits per tick, as of the last [#revise].
  float worth(int heat, long age) {
    return worth[heat][AgeBands.of(age)];
  }

  void countReuse(int heat, long age) {
    reuses[heat][AgeBands.of(age)]++;
  }

  /// Notes that a key went unused from one age to another.
  void countIdleness(int heat, long fromAge, long toAge) {
    long age = fromAge;
    for (int band = AgeBands.of(age); age < toAge && band < AgeBands.COUNT; band++) {
      long end = Math.min(toAge, AgeBands.start(band + 1));
      passes[heat][band] += (double) (end - age) / AgeBands.width(band);
      age = end;
    }
  }

  void revise() {
    for (int heat = 0; heat < HEATS; heat++) {
      for (int band = 0; band < AgeBands.COUNT; band++) {
        double rate = reusesPerPass(heat, band);
        chances[band] = -Math.expm1(-rate);
        stays[band] = AgeBands.width(band) * chances[band] / rate;
      }
      for (int band = 0; band < AgeBands.COUNT; band++) {
        worth[heat][band] = (float) bestYieldFrom(band);
      }
    }
  }

  /// Scales all evidence down, so that newer evidence counts for more.
  void fade(double keptShare) {
    for (int heat = 0; heat < HEATS; heat++) {
      for (int band = 0; band < AgeBands.COUNT; band++) {
        double kept = Math.min(keptShare, MOST_PASSES / passes[heat][band]);
        reuses[heat][band] *= kept;
        passes[heat][band] *= kept;
      }
    }
  }

  /// Thin evidence for one heat leans on that for all heats, and that on the assumption.
  private double reusesPerPass(int heat, int band) {
    double allReuses = ASSUMED_REUSES_PER_PASS * PASSES_ASSUMED / 2;
    double allPasses = PASSES_ASSUMED / 2;
    for (int other = 0; other < HEATS; other++) {
      allReuses += reuses[other][band];
      allPasses += passes[other][band];
    }
    double expected = allReuses / allPasses * (1 + heat * ASSUMED_GAIN_PER_HEAT);
    return (reuses[heat][band] + expected * PASSES_ASSUMED) / (passes[heat][band] + PASSES_ASSUMED);
  }

  /// The most hits per tick over all the ages at which one might give the key up.
  private double bestYieldFrom(int firstBand) {
    double stillIdle = 1;
    double hits = 0;
    double ticks = 0;
    double best = 0;
    for (int band = firstBand; band < Math.min(firstBand + BANDS_AHEAD, AgeBands.COUNT); band++) {
      hits += stillIdle * chances[band];
      ticks += stillIdle * stays[band];
      stillIdle *= 1 - chances[band];
      if (hits > best * ticks) {
        best = hits / ticks;
      }
    }
    return best;
  }
}
