package dev.larder.store.index;

import static dev.larder.store.index.HashIndex.NEVER;
import static dev.larder.store.index.IndexWalker.START;
import static dev.larder.store.index.ModelledIndex.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.LongList;
import dev.larder.store.MemoryRefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashIndexTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void agreesWithAMapWhileItGrowsShrinksAndMoves(long seed) {
    var random = new SplittableRandom(seed);
    try (var subject = new ModelledIndex(random)) {
      for (int step = 0; step < 60_000; step++) {
        int number = random.nextInt(3_000);
        String key = "k".repeat(number % 50 == 0 ? number / 5 : number % 20) + number;
        if (random.nextInt(100) < (step / 15_000 % 2 == 0 ? 90 : 2)) {
          subject.put(key, NEVER);
        } else {
          subject.remove(key);
        }
        if (step % 2_000 == 0) {
          subject.compact();
        }
      }
      assertThat(subject.index.size()).isEqualTo(subject.model.size());
      assertThat(subject.index.walker().overheadBytes()).isLessThan(64 * subject.index.size());
      List.copyOf(subject.model.keySet()).forEach(subject::remove);
      assertThat(subject.allocator.usedBytes()).isZero();
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4})
  void scanMeetsEachLastingMemberOnceWhileTheIndexIsResized(long seed) {
    var random = new SplittableRandom(seed);
    try (var subject = new ModelledIndex(random)) {
      List<String> lasting = IntStream.range(0, 200).mapToObj(i -> "lasting" + i).toList();
      lasting.forEach(key -> subject.put(key, NEVER));
      var seen = new ArrayList<String>();
      int passing = 0;
      int step = 0;
      long cursor = START;
      do {
        var members = new LongList();
        cursor = subject.index.walker().scan(cursor, 1 + random.nextInt(40), members);
        seen.addAll(names(members));
        int goal = step++ % 8 < 4 ? passing + 500 : passing - 500;
        while (passing < goal) {
          subject.put("passing" + passing++, NEVER);
        }
        while (passing > goal) {
          subject.remove("passing" + --passing);
        }
      } while (cursor != START);
      assertThat(seen).doesNotHaveDuplicates().containsAll(lasting);
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void sweepsFindExactlyWhatIsDue(long seed) {
    var random = new SplittableRandom(seed);
    long now = 1_900_000_000_000L;
    try (var subject = new ModelledIndex(random)) {
      for (int round = 0; round < 150; round++) {
        for (int i = 0; i < (round % 50 < 25 ? 200 : 5); i++) {
          long dueAt = now - 3 + random.nextLong(1L << random.nextInt(1, 26));
          subject.put(
              "k" + random.nextInt(5_000), i % 10 == 1 ? NEVER : i % 50 == 2 ? NEVER - 1 : dueAt);
        }
        now += random.nextLong(1L << random.nextInt(1, 24)) - (round % 20 == 0 ? 500_000 : 0);
        long cursor = START;
        while (subject.index.earliestDue() <= now) {
          var due = new LongList();
          cursor = subject.index.walker().collectDue(cursor, now, due);
          for (String key : names(due)) {
            assertThat(subject.model.get(key)).isLessThanOrEqualTo(now);
            subject.remove(key);
          }
        }
        assertThat(subject.model.values().stream().min(Long::compare).orElse(NEVER))
            .isGreaterThanOrEqualTo(subject.index.earliestDue());
      }
    }
  }

  @ParameterizedTest(name = "{0} members come")
  @ValueSource(ints = {0, 3, 700, 5_000, 9_000})
  void reservedRoomIsUsedOrGivenBack(int members) {
    try (var subject = new ModelledIndex(new SplittableRandom(1))) {
      subject.index.reserve(5_000);
      assertThat(subject.index.walker().overheadBytes()).isGreaterThan(8 * 5_000);
      IntStream.range(0, members).forEach(i -> subject.put("k" + i, 7 + i));
      subject.index.trim();
      assertThat(subject.index.walker().overheadBytes()).isLessThanOrEqualTo(64L * members);
      assertThat(subject.index.earliestDue()).isEqualTo(members == 0 ? NEVER : 7);
      List.copyOf(subject.model.keySet()).forEach(subject::remove);
      assertThat(subject.allocator.usedBytes()).isZero();
    }
  }

  @ParameterizedTest(name = "{0} more come")
  @ValueSource(ints = {0, 6_000})
  void anIndexInUseReservesRoomToo(int more) {
    try (var subject = new ModelledIndex(new SplittableRandom(1))) {
      IntStream.range(0, 1_000).forEach(i -> subject.put("k" + i, 7 + i));
      subject.index.reserve(7_000);
      assertThat(subject.index.walker().overheadBytes()).isGreaterThan(8 * 7_000);
      IntStream.range(0, more).forEach(i -> subject.put("more" + i, NEVER));
      subject.index.trim();
      assertThat(subject.index.walker().overheadBytes()).isLessThan(26L * (1_000 + more));
      assertThat(subject.index.earliestDue()).isEqualTo(7);
      List.copyOf(subject.model.keySet()).forEach(subject::remove);
      assertThat(subject.allocator.usedBytes()).isZero();
    }
  }

  @Test
  void samplingScheduledMembersSkipsSegmentsWithNone() {
    try (var subject = new ModelledIndex(new SplittableRandom(1))) {
      IntStream.range(0, 10_000).forEach(i -> subject.put("k" + i, NEVER));
      subject.put("k1", 5);
      subject.put("k2", 5);
      var members = new LongList();
      int steps = 0;
      long cursor = START;
      do {
        cursor = subject.index.walker().sampleScheduled(cursor, 5, members);
        steps++;
      } while (cursor != START);
      assertThat(names(members)).containsExactlyInAnyOrder("k1", "k2");
      assertThat(steps).isLessThanOrEqualTo(3);
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void samplingMeetsEveryScheduledMemberAsTheyComeAndGo(long seed) {
    var random = new SplittableRandom(seed);
    try (var subject = new ModelledIndex(random)) {
      for (int round = 0; round < 200; round++) {
        for (int i = 0; i < 100; i++) {
          String key = "k" + random.nextInt(3_000);
          if (round % 100 < 50) {
            subject.put(key, i < 3 ? 5 : NEVER);
          } else {
            subject.remove(key);
          }
        }
        var members = new LongList();
        long cursor = START;
        do {
          cursor = subject.index.walker().sampleScheduled(cursor, 1 + random.nextInt(3), members);
        } while (cursor != START);
        assertThat(names(members))
            .containsExactlyInAnyOrderElementsOf(
                subject.model.keySet().stream()
                    .filter(key -> subject.model.get(key) != NEVER)
                    .toList());
      }
    }
  }

  @Test
  void randomMembersCoverTheIndexEvenly() {
    var random = new SplittableRandom(1);
    try (var subject = new ModelledIndex(random)) {
      IntStream.range(0, 720).forEach(i -> subject.put("k" + i, NEVER));
      var draws = new HashMap<Long, Integer>();
      IntStream.range(0, 72_000)
          .forEach(i -> draws.merge(subject.index.walker().randomMember(random), 1, Integer::sum));
      assertThat(draws.values()).hasSize(720).allMatch(count -> count > 55 && count < 150);
    }
  }

  @Test
  void staysValidWhereverMemoryRunsOut() {
    var random = new SplittableRandom(1);
    try (var subject = new ModelledIndex(random)) {
      int refusals = 0;
      for (int i = 0; i < 3_000; i++) {
        subject.allocator.refuseBeyond(
            subject.allocator.usedBytes() + random.nextInt(i < 20 ? 150 : 8_000));
        try {
          subject.put("k" + i, i);
        } catch (MemoryRefusedException e) {
          refusals++;
        }
      }
      assertThat(refusals).isPositive();
      subject.allocator.refuseBeyond(0);
      IntStream.range(0, 2_990).forEach(i -> subject.remove("k" + i));
    }
  }
}
