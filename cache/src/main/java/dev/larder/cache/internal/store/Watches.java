package dev.larder.cache.internal.store;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;

/// The pending watches of one shard. They are held weakly, so a watch lasts exactly as long as some
/// reader, waiter or local entry cares about it.
public final class Watches {
  private final Map<String, Watch> byKey =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).<String, Watch>build().asMap();

  /// Call this before reading the key, so that no change can fall between the two.
  public Watch watch(String key) {
    return byKey.computeIfAbsent(key, unused -> new Watch());
  }

  public void fire(String key) {
    // Fired inside the removal, so that a second caller cannot return before the watch has fired.
    byKey.computeIfPresent(
        key,
        (unused, watch) -> {
          watch.fire();
          return null;
        });
  }

  public void fireAll() {
    byKey.keySet().forEach(this::fire);
  }
}
