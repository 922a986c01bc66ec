package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.internal.store.KeyNames;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @AutoClose private final Larder larder = Larder.localOnly();

  @Test
  void contradictionsFailAtBuildAndNameTheRemedy() {
    assertRefused(larder.cache("names", Long.class, String.class), "Call timeToLive");
    assertRefused(names().hotKeys(5, MINUTE), "Raise it");
    assertRefused(names().neverExpire().serveStaleOnFailure(MINUTE), "Drop one");
    assertRefused(names().refreshAhead(0).refreshInBackground(), "Raise refreshAhead");
    assertRefused(names().refreshEvery(MINUTE, List::of), "Shorten the interval");
    assertRefused(
        names().allowList(9, Stream::empty).bloomGuard(9, 0.1, Stream::empty), "Keep one");
    assertRefused(names().writeBehind(batch -> {}), "Use Larder.connect");
    names().build(id -> Optional.empty());
    assertRefused(names(), "pick another name");
  }

  @Test
  void badValuesFailAtOnce() {
    assertThatThrownBy(() -> names().timeToLive(Duration.ZERO))
        .hasMessageContainingAll("timeToLive", "PT0S");
    assertThatThrownBy(() -> names().jitter(10)).hasMessageContaining("from 0 to 0.9");
    assertThatThrownBy(() -> names().bloomGuard(100, 1, Stream::empty))
        .hasMessageContaining("such as 0.01");
    assertThatThrownBy(() -> names().bloomGuard(Long.MAX_VALUE, 0.01, Stream::empty))
        .hasMessageContaining("128 MiB");
    assertThatThrownBy(() -> Larder.redlock(List.of(larder, larder, larder), "job", MINUTE))
        .hasMessageContaining("different clients");
  }

  @Test
  void metricsFollowTheCounts() {
    var registry = new SimpleMeterRegistry();
    var cache = names().build(id -> Optional.of("ann"));
    new CacheMetrics(cache).bindTo(registry);
    IntStream.range(0, 5).forEach(i -> cache.get(1L));
    assertThat(
            Stream.of("load", "server_hit", "local_hit")
                .map(
                    event ->
                        registry
                            .get("larder.cache.events")
                            .tags("cache", "names", "event", event)
                            .functionCounter()
                            .count()))
        .containsExactly(1.0, 1.0, 3.0);
  }

  @Test
  void namesNeverShareKeys() {
    assertThat(
            Stream.of(
                KeyNames.of("", "a:1").entry("2"),
                KeyNames.of("", "a").entry("1:2"),
                KeyNames.of("a", "b").entry("1"),
                KeyNames.of("", "a/b").entry("1")))
        .doesNotHaveDuplicates();
  }

  private CacheBuilder<Long, String> names() {
    return larder.cache("names", Long.class, String.class).timeToLive(MINUTE);
  }

  private static void assertRefused(CacheBuilder<Long, String> builder, String remedy) {
    assertThatThrownBy(() -> builder.build(id -> Optional.empty()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(remedy);
  }
}
