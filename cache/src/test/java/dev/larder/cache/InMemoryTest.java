package dev.larder.cache;

import com.github.benmanes.caffeine.cache.Ticker;

class InMemoryTest extends CacheContract {
  @Override
  Fleet fleet() {
    return Fleet.inMemory(Ticker.systemTicker());
  }

  @Override
  int absentIds() {
    return 1_000_000;
  }
}
