package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.testing.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GateTest {
  private final Table table = new Table();
  @AutoClose private final Larder larder = Larder.localOnly();

  @Test
  void fullGateFailsTheRead() {
    var cache = narrow().build(table::find);
    whileOneLoadRuns(
        cache,
        () ->
            assertThatThrownBy(() -> cache.get(2L))
                .isInstanceOf(OverloadedException.class)
                .hasMessageContaining("maxConcurrentLoads"));
    assertThat(table.queries()).isOne();
  }

  @Test
  void fallbackAnswersButIsNotCached() {
    table.save(2, "bob");
    var cache = narrow().whenOverloaded(id -> Optional.of("placeholder")).build(table::find);
    whileOneLoadRuns(cache, () -> assertThat(cache.get(2L)).contains("placeholder"));
    assertThat(cache.get(2L)).contains("bob");
  }

  @Test
  void loaderMayReadItsOwnCache() {
    var self = new AtomicReference<Cache<Long, String>>();
    self.set(
        narrow()
            .build(
                id ->
                    id == 0
                        ? Optional.of("root")
                        : self.get().get(id - 1).map(parent -> parent + "/" + id)));
    assertThat(self.get().get(2L)).contains("root/1/2");
  }

  @Test
  void invalidAndDeniedKeysAreAbsentWithoutALoad() {
    table.save(1, "ann");
    Set<Long> denied = ConcurrentHashMap.newKeySet();
    var cache = Fleet.names(larder).validKeys(id -> id > 0).deniedKeys(denied).build(table::find);
    Fleet.holdLocally(cache, 1L);
    denied.add(1L);
    assertThat(cache.getAll(List.of(-1L, 1L))).isEmpty();
    assertThat(table.queries()).isOne();
  }

  @Test
  void warmUpIsPacedReportsProgressAndSkipsWhatIsCached() {
    var cache = Fleet.names(larder).build(table::find, table::findAll);
    cache.get(0L);
    var progress = new ArrayList<Long>();
    long start = System.nanoTime();
    cache.warmUp(LongStream.range(0, 250).boxed().toList(), 2000, progress::add);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(100));
    assertThat(progress).containsExactly(100L, 200L, 250L);
    assertThat(table.queries()).isEqualTo(1 + 3);
    assertThat(cache.count(CacheEvent.LOAD)).isEqualTo(250);
  }

  private CacheBuilder<Long, String> narrow() {
    return Fleet.names(larder).maxConcurrentLoads(1).maxWait(Duration.ofMillis(10));
  }

  private void whileOneLoadRuns(Cache<Long, String> cache, Runnable check) {
    var stall = table.stallNextQuery();
    var running = cache.getAsync(1L);
    stall.awaitRead();
    check.run();
    stall.release();
    running.join();
  }
}
