package dev.larder.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LingeringTest {
  private static final int REQUESTS = 100_000;
  private static final long POLL_NANOS = 1000;

  private long now;
  private final Lingering lingering = new Lingering(() -> now);

  @Test
  void staysAwakeForALoneClientThatAnswersAtOnce() {
    assertThat(serve(1, 10_000)).isGreaterThan(REQUESTS - 10);
  }

  @Test
  void spendsNextToNothingOnAClientThatIsFarAway() {
    assertThat(serve(1, 200_000)).isZero();
    assertThat(now / REQUESTS).isLessThan(10);
  }

  @Test
  void neverWaitsAmongSeveralClients() {
    serve(2, 10_000);
    assertThat(now).isZero();
  }

  @Test
  void takesUpAClientThatBecomesQuick() {
    serve(1, 200_000);
    assertThat(serve(1, 10_000)).isGreaterThan(REQUESTS * 9 / 10);
  }

  /// Returns how many requests found the loop awake. The clock runs only while the loop polls.
  private int serve(int clients, long gapNanos) {
    int awake = 0;
    for (int i = 0; i < REQUESTS; i++) {
      lingering.noteTurnOf(i % clients == 0 ? "first" : "second");
      long nextAt = now + gapNanos;
      lingering.linger(() -> (now += POLL_NANOS) >= nextAt);
      awake += now >= nextAt ? 1 : 0;
    }
    return awake;
  }
}
