package dev.larder.cache;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.larder.cache.testing.TestServer;

class InMemoryTest extends CacheContract {
  @Override
  Fleet fleet() {
    return Fleet.inMemory(Ticker.systemTicker());
  }

  @Override
  int absentIds() {
    return TestServer.isEmbedded() ? super.absentIds() : 1_000_000;
  }
}
