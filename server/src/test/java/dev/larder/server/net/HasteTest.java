package dev.larder.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HasteTest {
  private static final long TURN_NANOS = 5000;
  private static final int GIVE_UP = 1_000_000;

  private long now;
  private final Haste haste = new Haste(() -> now);

  @Test
  void aCrowdOfAnySizeIsServedOnceAndThenThePollMayEnd() {
    assertThat(turnsInOnePoll(new long[10_000])).isBetween(10_000, 10_100);
  }

  @Test
  void aClientThatKeepsSendingHoldsThePollForUnderAMillisecond() {
    assertThat(turnsInOnePoll(new long[1])).isGreaterThan(10);
    assertThat(now).isLessThan(1_000_000);
  }

  @Test
  void aClientThatHasHadNoTurnIsServedHoweverLate() {
    turnsInOnePoll(new long[1]);
    assertThat(haste.allows(haste.poll() - 1)).isTrue();
  }

  @Test
  void eachPollStartsAfresh() {
    long[] clients = new long[100];
    assertThat(turnsInOnePoll(clients)).isEqualTo(turnsInOnePoll(clients));
  }

  /// Serves clients that always have a next request, round and round for as long as is allowed.
  private int turnsInOnePoll(long[] servedInPoll) {
    haste.beginPoll();
    int turns = 0;
    while (turns < GIVE_UP && haste.allows(servedInPoll[turns % servedInPoll.length])) {
      servedInPoll[turns++ % servedInPoll.length] = haste.poll();
      now += TURN_NANOS;
    }
    return turns;
  }
}
