package dev.larder.cache.internal.guard;

import dev.larder.cache.internal.lease.Entries;
import dev.larder.cache.internal.lease.Generation;
import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.Reply;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/// Says which keys cannot exist, and builds itself from the database whenever it is found missing.
public final class Guard {
  private static final long MIN_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

  /// Keeps scans to a tenth of the time, should the bitmap be lost again and again.
  private static final int PAUSE_PER_BUILD_TIME = 10;

  private final AtomicBoolean building = new AtomicBoolean();
  private final Environment environment;
  private final Entries entries;
  private final Layout layout;
  private final Bitmap bitmap;
  private final Consumer<Consumer<String>> scan;
  private volatile long nextBuildNanos;

  /// @param scan passes the text of every existing key to the consumer that it is given
  public Guard(
      Environment environment,
      KeyNames names,
      Entries entries,
      Layout layout,
      Consumer<Consumer<String>> scan) {
    this.environment = environment;
    this.entries = entries;
    this.layout = layout;
    this.scan = scan;
    bitmap =
        environment.store() instanceof RedisStore server
            ? new ServerBitmap(server, environment, names, layout)
            : new MemoryBitmap(layout);
    nextBuildNanos = environment.ticker().read();
  }

  public Reply<Boolean> mayExist(String keyText) {
    long stamp = stamp();
    Reply<Bitmap.Verdict> reply = bitmap.test(stamp, layout.offsets(keyText));
    return () ->
        switch (reply.join()) {
          case ALL_SET -> true;
          case SOME_CLEAR -> stamp() != stamp; // The cache may have been cleared meanwhile.
          case UNBUILT -> {
            buildSoon();
            yield true;
          }
        };
  }

  public Reply<Boolean> add(String keyText) {
    return bitmap.set(layout.offsets(keyText));
  }

  /// Builds the guard afresh, while the old one stays in use. False if another build took over.
  public boolean rebuild() {
    return build(true);
  }

  /// Builds the guard in the background, unless it is whole or somebody is at it.
  public void buildSoon() {
    long start = environment.ticker().read();
    if (start - nextBuildNanos < 0 || !building.compareAndSet(false, true)) {
      return;
    }
    environment
        .background()
        .run(
            () -> {
              try {
                build(false);
              } finally {
                long end = environment.ticker().read();
                nextBuildNanos =
                    end + Math.max(MIN_PAUSE_NANOS, PAUSE_PER_BUILD_TIME * (end - start));
                building.set(false);
              }
            });
  }

  private boolean build(boolean force) {
    Optional<Bitmap.Build> begun = bitmap.begin(stamp(), force);
    if (begun.isEmpty()) {
      return false;
    }
    try (Bitmap.Build build = begun.get()) {
      byte[] scanned = Bitmap.empty(layout);
      scan.accept(keyText -> Bitmap.setBits(scanned, layout.offsets(keyText)));
      return build.finish(scanned);
    }
  }

  private long stamp() {
    Generation generation = entries.generation();
    return generation.stamp(generation.shard(), layout.id());
  }
}
